# The things that a table can be asked about. `topics.py` explains the keys.
# The first whose cues fit is taken, so the narrower come first.

settings:
  cues: [ntp, dns, syslog, snmp, aaa, time-zone, remote-access, log where,
    user device-name !attached !up !wifi !vlan-name !subscriber, user which device, user which switch, user which router,
    user config, account !subscriber !wifi]
  made_by: settings
  noun: setting
  label: [setting]
  told: [value]
config:
  cues: [config port-name !vlan !mtu !speed !description !duplex, config unread]
  made_by: config
  noun: config line
  label: [line]
logs:
  cues: [log !clock]
  made_by: logs
  noun: log line
  label: [time]
  told: [message]
subscribers:
  cues: [subscriber]
  made_by: subscribers
  noun: subscriber
  label: [user]
  told: [service, ip, uptime]
  checks: [ppp, subscriber, radius, session]
  measure: uptime
wifi-clients:
  cues: [signal !optic, host access-point each, host access-point most, host access-point least,
    wifi host !vlan !ip, wifi user !vlan !ip, wifi who,
    wifi which !access-point !vlan !pool !port !dhcp !subnet,
    wifi count !access-point !lease !pool !dhcp !ip !port]
  made_by: wifi_clients
  otherwise: hosts
  noun: Wi-Fi client
  label: [mac]
  told: [name, ap, ssid, signal]
  checks: [signal]
  measure: signal
stack:
  cues: [stack]
  made_by: stack
  noun: stack member
  label: [unit, port]
  told: [state, role, model]
  checks: [stack]
  has_states: true
redundancy:
  cues: [redundancy]
  view: gateways
  noun: gateway group
  label: [interface]
  told: [state, ip, priority]
  checks: [gateway]
bgp:
  cues: [bgp, as-number, prefix internet, prefix inbound, prefix count !route !ospf, neighbor internet !name]
  view: bgp
  noun: BGP peer
  label: [ip]
  told: [state, remote_as, prefixes, description, uptime]
  checks: [bgp]
  has_states: true
  measure: prefixes
  elsewhere: true
ospf-timers:
  cues: [ospf timer]
  view: ospf-interfaces
  noun: OSPF interface
  label: [interface]
  told: [hello, dead, cost, area]
ospf:
  cues: [ospf !route]
  made_by: ospf
  noun: OSPF neighbour
  label: [router_id]
  told: [to, state, interface]
  checks: [ospf]
  has_states: true
  elsewhere: true
stp-root:
  cues: [root]
  made_by: roots
  noun: root bridge
  told: [role, vlans]
  checks: [stp, loop]
spanning-tree:
  cues: [stp, blocking port]
  made_by: trees
  noun: port
  label: [interface]
  told: [state, role, vlans]
  once: [device, interface]
  checks: [stp, loop]
optics:
  cues: [optic !neighbor]
  view: optics
  noun: optic
  label: [interface]
  told: [rx_dbm, tx_dbm, state, model]
  checks: [optic]
  measure: rx_dbm
clock:
  cues: [clock]
  made_by: health
  noun: device
  told: [clock]
  checks: [clock]
  measure: clock
cpu:
  cues: [cpu]
  made_by: health
  noun: device
  told: [cpu]
  checks: [cpu]
  measure: cpu
memory:
  cues: [memory]
  made_by: health
  noun: device
  told: [memory, detail]
  checks: [memory]
  measure: memory
temperature:
  cues: [temperature]
  made_by: health
  noun: device
  told: [temperature, sensor]
  checks: [temperature]
  measure: temperature
fans:
  cues: [fan]
  made_by: fans
  noun: fan
  label: [name]
  told: [state]
  checks: [fan]
  has_states: true
power-supplies:
  cues: [psu]
  made_by: power_supplies
  noun: power supply
  label: [name]
  told: [state]
  checks: [power]
  has_states: true
poe-ports:
  cues: [poe port, poe port-name, poe host-name, poe count !budget !free, poe most host,
    poe camera !free, poe phone !free, poe access-point !free !most]
  made_by: powered
  noun: PoE port
  label: [interface]
  told: [state, watts, description]
  checks: [poe]
  measure: watts
  adds_up: true
poe:
  cues: [poe]
  made_by: budgets
  noun: switch
  told: [watts, max_watts]
  checks: [poe]
  measure: watts
  adds_up: true
leases:
  cues: [lease !pool !full !free, lease host-name, dhcp host, dhcp host-name]
  made_by: leases
  noun: DHCP lease
  label: [ip]
  told: [hostname, mac, expires_in]
  elsewhere: true
dhcp-pools:
  cues: [pool, dhcp, lease, ip free]
  made_by: pools
  noun: DHCP pool
  label: [pool]
  told: [used, size, in_use]
  checks: [dhcp]
  measure: in_use
  elsewhere: true
uptime:
  cues: [restart, uptime !port !port-name, up device limit]
  made_by: facts
  noun: device
  told: [uptime]
  measure: uptime
  checks: [reboot]
errors:
  cues: [errors, drops, flap most, flap count]
  made_by: counters
  noun: port
  label: [interface]
  told: [errors, crc_errors, to]
  checks: [errors, flapping, duplex]
  measure: errors
  adds_up: true
traffic:
  cues: [traffic !version !vlan, traffic vlan most, traffic vlan-name, full port, full port-name, internet used, internet how-much]
  made_by: counters
  noun: port
  label: [interface]
  told: [rx_bps, tx_bps, load, to]
  checks: [saturation]
  measure: traffic
  adds_up: true
lags:
  cues: [lag, member]
  view: lags
  noun: LAG member
  label: [lag, interface]
  told: [state]
  checks: [lag]
  has_states: true
filters:
  cues: [filter]
  view: filters
  noun: filter rule
  label: [chain, number]
  told: [line]
arp:
  cues: [arp]
  view: arp
  noun: ARP entry
  label: [ip]
  told: [mac, interface]
  elsewhere: true
gateway:
  cues: [gateway vlan-name, gateway site-name !platform-name !role-name, gateway network-name, gateway vlan]
  made_by: addresses
  noun: gateway
  label: [interface]
  told: [ip]
routes:
  cues: [route, prefix, gateway, default, reach network-name]
  made_by: routes
  noun: route
  label: [prefix]
  told: [next_hop, interface, protocol]
  once: [device, vrf, prefix]
  checks: [route]
endpoints:
  cues: [printer !vlan !subnet, camera !vlan !subnet, phone !vlan !subnet, access-point !subnet]
  made_by: endpoints
  noun: endpoint
  label: [interface]
  told: [name, state]
attached:
  cues: [attached port-name, mac port-name, port-name host, port-name who, port-name device !vlan]
  made_by: attached
  noun: host
  label: [interface]
  told: [name, neighbor_interface, ip, mac, description]
macs:
  cues: [mac count, mac most, mac least, mac which, mac vlan-name, mac how-much, mac total, mac learnt]
  made_by: macs
  noun: MAC address
  label: [mac]
  told: [vlan, interface]
  once: [mac]
hosts:
  cues: [host !neighbor !subnet, user !subnet, device vlan-name !which !any !not, device wifi]
  made_by: hosts
  noun: host
  label: [mac]
  told: [interface, vlan]
  once: [mac]
neighbors:
  cues: [neighbor, attached !count !speed, attached !port !speed, uplink which !speed !down !up]
  made_by: neighbors
  noun: neighbour
  label: [interface]
  told: [neighbor, neighbor_interface]
addresses:
  cues: [ip !management, subnet, network-name]
  made_by: addresses
  noun: address
  label: [interface]
  told: [ip]
management:
  cues: [management ip]
  made_by: management
  noun: device
  told: [host, ip]
vlans:
  cues: [vlan !port !port-name !trunk, vlan-name !port !port-name, vlan most !vlan-name !port-name !port]
  view: vlans
  noun: VLAN
  label: [vlan]
  told: [name]
  once: [vlan]
  checks: [vlan, trunk]
ports:
  cues: [port, port-name, err-disabled, trunk, half, mtu, duplex, speed]
  made_by: ports
  noun: port
  label: [interface]
  told: [state, speed, vlan, tagged, description]
  checks: [uplink, err-disabled, duplex, speed, flapping, errors, lag, mtu]
facts:
  cues: [version, model, serial, mac, vendor !count !which, figure]
  made_by: facts
  noun: device
  told: [model, version, uptime]
  checks: [reboot]
  measure: uptime
inventory:
  cues: [site, role, management, vendor, device, switch, router, count platform-name, which platform-name, where]
  made_by: inventory
  noun: device
  told: [site, role]
