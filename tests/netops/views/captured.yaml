# Written by scripts/reference: the views that rest on a real capture.
aruba_aoscx: [facts, interfaces, addresses, arp, macs, neighbors, routes, bgp]
cisco_ios: [facts, interfaces, counters, addresses, arp, macs, neighbors, vlans, routes, bgp, ospf, dhcp, poe, logs,
  lags, stack]
cisco_nxos: [facts, interfaces, addresses, arp, macs, neighbors, routes, bgp, ospf]
cisco_xr: []
frr: []
huawei_vrp: [facts, interfaces, addresses, arp, macs, neighbors, bgp]
juniper_junos: [facts, interfaces, addresses, arp, macs, neighbors, bgp, ospf]
mikrotik_routeros: [facts, interfaces, addresses, arp, macs, neighbors, routes, bgp, ospf, dhcp, poe, optics, health,
  logs, lags]
ruckus_fastiron: [facts, interfaces, counters, arp, macs, neighbors, vlans, routes, poe]
