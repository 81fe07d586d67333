"""A stylesheet that works each thing out once. Textual's own takes a third of the time that a screen needs to open."""

from collections.abc import Hashable
from typing import Any

from textual.css.styles import RenderStyles, RulesMap
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode
from textual.widget import Widget

_MOST_PLACES = 5000


class CachingStylesheet(Stylesheet):
    """A widget gets the rules of the last one that stood in such a place. Its parts get theirs when they are drawn."""

    _cached_for: object = None
    _known: dict[Hashable, tuple[RulesMap, bool]]

    def reparse(self) -> None:
        """Only the sources that are new, unless the theme has changed."""
        self.parse()

    def apply(self, node: DOMNode, *, animate: bool = False, cache: Any = None) -> None:
        if self._cached_for is not self.rules or len(self._known) > _MOST_PLACES:
            self._cached_for, self._known = self.rules, {}
        place = node.app.app_focus, *map(_state, node.css_path_nodes)
        if known := self._known.get(place):
            rules, node._has_hover_style = known
            self._give(node, rules)
            self._process_component_classes(node)
            return
        super().apply(node)
        if not (node._has_focus_within or node._has_order_style or node._has_odd_or_even):  # these depend on others
            self._known[place] = node.styles.base.get_rules(), node._has_hover_style

    def _give(self, node: DOMNode, rules: RulesMap) -> None:
        base = node.styles.base
        if not node._is_mounted and not base._rules:
            base.merge_rules(rules)
        elif base._rules != rules:
            self.replace_rules(node, rules)
        node.notify_style_update()

    def _process_component_classes(self, node: DOMNode) -> None:
        if node._get_component_classes():
            old, node._component_styles = node._component_styles, _Parts(self, node)
            if any(node._component_styles[name] != styles for name, styles in old.items()):
                node.refresh()


class _Parts(dict[str, RenderStyles]):
    """The styles of a widget's component classes."""

    def __init__(self, stylesheet: Stylesheet, owner: DOMNode) -> None:
        self._stylesheet, self._owner = stylesheet, owner

    def __contains__(self, name: object) -> bool:
        return name in self._owner._get_component_classes()

    def __missing__(self, name: str) -> RenderStyles:
        part = DOMNode(classes=name)
        part._attach(self._owner)
        self._stylesheet.apply(part)
        self[name] = part.styles
        return part.styles


def _state(node: DOMNode) -> Hashable:
    """All that a selector can ask of one node by itself."""
    if isinstance(node, Widget):
        return type(node), node.id, node.classes, node.has_focus, node.mouse_hover, node.disabled, node.can_focus
    return type(node), node.id, node.classes
