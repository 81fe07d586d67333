title: Mikrotik RouterOS
aliases: [mikrotik, routeros, ros, ros6, ros7]
label: ros
called: 'mikrotik|routeros|ros[67]|rsc'
announces: routeros|mikrotik|mndp
wired_models: '\b(?:(?:crs|ccr)\d|chr\b|x86\b|hex\b|powerbox|netpower|(?:rb ?(?:750|760|850|960|450|[1-5]0\d\d|1[12]00)|l009|e[56]0)(?![\w+-]*[25]H?P?(?:n|a[cx])))'
radio_models: '(?:\b|rb)(?:[cwm]AP|wsAP|audience|sxt|lhg|ldf|qrt|disc|groove|(?:net)?metal|(?:base|net|mant) ?box|omnitik|dynadish|cube|nray|wireless wire)'
factory_name: mikrotik|routeros
interfaces: [ether eth, sfp-sfpplus sfpplus]
port_names: 'qsfpplus|sfp28-|qsfp(?:28-|plus)\d-|qsfp28-|sfp|combo|bonding|bridge|wlan|(?!(?-i:WiFi))wifi|pppoe-out|lte|wireguard'
examples: [/system resource print, /ip address print]
vendor: mikrotik
models: ['router ?(os|board)|cloud (core|router)', '(crs|ccr|rb) ?\d{3}|l009', '(chr|[hcmw]ap|hex)\b']
any_role: true
members_keep_addresses: true  # an address on a slave port moves to its bridge or bond, and still works
unread:
  a SwOS switch: ['sw ?os|switch ?os|cloud smart', 'css ?\d{3}|rb ?2[56]0|gpen ?21|netpower lite']
changes: # the lines that a person is given who orders one
  disable: /interface disable {port}
  enable: /interface enable {port}
  bounce: /interface disable {port}; /interface enable {port}
  vlan: /interface bridge port set [find interface={port}] pvid={vlan}
  reboot: /system reboot
