title: Juniper Junos
aliases: [juniper, junos]
called: juniper|junos
announces: junos|juniper networks
port_names: 'ae|reth|fxp|em|(?:ge|xe|et|fe)-|irb\.'
vendor: juniper
models: ['junos', '(ex|qfx|v?mx|v?srx|acx|ptx)(?![a-z])']
any_role: true
unread:
  an access point: ['ap ?\d|mist\b(?!.*\b(ex|qfx|srx))', access point]
  a firewall or router without Junos: ['(net ?screen|screen ?os)', 'ss[gr](?![a-z])']
