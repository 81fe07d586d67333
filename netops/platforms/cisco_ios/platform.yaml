title: Cisco IOS
aliases: [cisco, ios, iosxe, cisco_xe, cisco_iosxe]
called: '(?:cisco|ios|iosxe|catalyst)(?![ _-](?:ios[ -]?)?(?:nx|nexus|xr))'
announces: 'cisco ios(?! xr)|ios-xe'
radio_models: '-(?:k9w[78]|rcvk9w8)-'
factory_name: switch|router|ios
examples: [show version, show running-config]
vendor: cisco
models:
  - ios|catalyst|cat ?\d|ws c|isr|csr|ie ?\d{4}|ir ?\d{3}|me ?3\d{3}|vg ?\d{3}
  - asr ?(1\d{3}|1k|9[0-2]\d(?!\d))
  - 9[2-5]00(l|c?x)
  - c([1-46]\d{3}|8\d{2,3}|9[2-6]\d\d)
  - (cisco ?)?(29[4-7]0|3[5-8][56]0|[1-3][89][0-5][15]|4[2-4][2-6]1)
unread:
  a Meraki device: [meraki, 'm[rsxvgt] ?\d{2,3}', 'z[134]c?\b', 'c9[23]00\w* .* m$']
  an ASA firewall: ['asav?(?![a-z])', 'pix(?![a-z])', adaptive security]
  a Firepower firewall: ['fire ?power|secure firewall', '(fpr|csf) ?\d', '(ftdv?|fxos|fmc|ngfw)\b', 'isa ?3000']
  a storage switch: ['mds(?![a-z])', ds c9]
  a wireless controller: ['air ct|aireos', '(c|cw|catalyst )?9800', '(?<!ncs )(2504|3504|5508|5520|8540)\b']
  an access point: ['aironet|air [cl]?ap|air (br|oeap)', '(c|cw|catalyst )91[0-7]\d|91[0-7]\d(ax|i\b)', 'iw ?\d{4}', '(wap|cbw) ?\d', '[1-4][5-8]\d[02][ie]\b']
  a Small Business device: ['small business|business \d|(cisco ?)?smb|s[2-5]00\b', '(s[gfx]|cbs|srw|rv) ?\d{3}', '(c|catalyst )1[23]00']
  a fabric extender: ['n2k|nexus ?2\d{3}|fex\b']
  an ACI or SD-WAN device: ['(aci|apic)\b|vedge|viptela']
  a server or a phone: ['ucs|ise\b|sns ?3\d{3}|cp ?\d{4}']
changes: # the lines that a person is given who orders one
  disable: configure terminal; interface {port}; shutdown; end
  enable: configure terminal; interface {port}; no shutdown; end
  bounce: configure terminal; interface {port}; shutdown; no shutdown; end
  vlan: configure terminal; interface {port}; switchport access vlan {vlan}; end
  reboot: reload
  save: write memory
