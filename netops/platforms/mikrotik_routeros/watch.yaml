# docs/reference/platform-files.md describes these keys.
signs:
  links: {commands: [/interface print without-paging]}
  log: {commands: [/log print without-paging]}
  uptime: {commands: [/system resource print], value: 'uptime: (.*)'}
settled: '/export.*|/(?:ppp secret|ip hotspot user|tool user-manager user) print count-only|/(?:ip (?:vrf|pool|dhcp-server|settings)|ip(?:v6)? firewall \w+|interface vlan|routing (?:rule|bgp connection)|system (?:identity|routerboard)) print.*'
