# docs/reference/platform-files.md describes these keys.
prompt: '(?:(?:SSH|telnet)@[^>#]+|[\w(][^\s<>#]*(?: Router| Switch)?(?:\([\w/-]+\))?)[>#]'
errors:
  - '(?:Invalid|Ambiguous) input ->'
  - '(?:Incomplete|Unrecognized) command'
  - '(?:Error|ERROR) ?[-:] '
  - 'Not authorized to execute this command'
empty:
  - 'No (?:\S+ ){0,4}(?:entries|neighbors?)\b'
  - '(?:BGP|OSPF|IPv6|DHCP)[\w +-]{0,30} not (?:enabled|configured|running)'
  - "Can't find matching entry"
noise:
  - 'Disable page display mode$'
log_commands: [show logging ...]
log_lines:
  - 'SYSLOG: <\d+>'
ntc: [ruckus_fastiron, brocade_fastiron]

# A file in templates/ beats ntc's of the same name. One that has no `commands` here answers to its own name.
templates:
  ping:
    commands: [ping ...]
    never_empty: true
  show_802-1w:
    commands: ['show 802-1w [NUMBER|vlan NUMBER]']
  show_arp:
    commands: ['show arp [vrf NAME] [ADDRESS|INTERFACE|mac-address MAC]']
  show_chassis:
    record: '(?i).*(?:supply \d|fan \d|\bfailed\b|temperature ?: ?-?\d)'
    never_empty: true
    split: {temperature: '\s*deg-C(?: \([^)]*\))?,?\s*'}
  show_clock:
    commands: ['show clock [detail]']
    never_empty: true
  show_cpu:
    commands: [show cpu, show cpu-utilization]
    never_empty: true
  show_inline_power:
    commands: ['show inline power [NUMBER|INTERFACE]']
  show_interfaces:
    commands: ['show interfaces [INTERFACE [to INTERFACE]]']
    never_empty: true
  show_interfaces_brief:
    commands: ['show interfaces brief [wide] [INTERFACE [to INTERFACE]]']
    never_empty: true
  show_ip_bgp_summary:
    commands: ['show (ip|ipv6) bgp [vrf NAME] summary']
  show_ip_dhcp-server_address-pools:
    commands: ['show ip dhcp-server address-pools [NAME]']
  show_ip_ospf_neighbor:
    commands: ['show ip ospf [vrf NAME] neighbor']
  show_ip_route:
    commands: ['show ip route [vrf NAME] [ADDRESS [longer]|bgp|direct|ospf|rip|static]']
  show_ipv6_route:
    commands: ['show ipv6 route [vrf NAME] [ADDRESS|bgp|connect|ospf|rip|static]']
  show_ipv6_neighbor:
    commands: ['show ipv6 neighbor [vrf NAME] [ADDRESS|INTERFACE]']
  show_lag:
    commands: ['show lag [deployed|dynamic|static|keep-alive|id NUMBER|NAME]']
    split: {ports: ' (?=e(?:the)? )'}
  show_lag_brief:
    split: {ports: ' (?=e(?:the)? )'}
  show_lldp_neighbors_detail:
    commands: ['show lldp neighbors detail [ports (all|INTERFACE [to INTERFACE])]']
    unwrap: [neighbor_name, neighbor_description, neighbor_port_description]
  show_mac-address:
    commands: ['show mac-address [all|MAC|vlan NUMBER [INTERFACE]|INTERFACE]']
  show_media:
    commands: ['show media [INTERFACE]']
  show_memory:
    never_empty: true
  show_module:
    never_empty: true
  show_mstp:
    commands: ['show mstp [NUMBER]']
  show_optic:
    commands: ['show optic (NUMBER|INTERFACE)']
    empty: '(?i).*(?:not enabled|not supported|not capable)'
  show_running-config:
    commands: [show running-config, show configuration]
    never_empty: true
    verbatim: true
  show_span:
    commands: ['show (span|spanning-tree) [NUMBER|vlan NUMBER]']
  show_stack:
    never_empty: true
  show_statistics:
    commands: ['show statistics [brief [INTERFACE]]']
    never_empty: true
  show_statistics_ethernet:
    commands: ['show statistics INTERFACE [to INTERFACE]']
    never_empty: true
  show_version:
    needs: [version]
    never_empty: true
  show_vlan:
    commands: ['show (vlan|vlans) [NUMBER|INTERFACE]']
  show_vlan_brief:
    never_empty: true
    split: {vlans: '(?<=\d) +(?=\d)'}
  show_vrf_detail:
    commands: [show vrf detail, show vrf NAME]
  show_vrf:
    split: {interfaces: '\s+'}
