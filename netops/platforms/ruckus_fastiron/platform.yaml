title: Ruckus FastIron
aliases: [ruckus, fastiron, icx, ruckus_icx, brocade_fastiron]
label: icx
called: ruckus|fastiron|icx|brocade
announces: ironware|icx
factory_name: 'icx[\w-]{1,30} (switch|router)'
interfaces: [ethernet ethe, lg lag, ve]
examples: [show version, show running-config]
vendor: ruckus
brands: [brocade, foundry, commscope, arris]
models: ['icx|(fast|turbo) ?iron|fcx|fws|fes', '7[1-8]50|8200|6[46][135]0']
unread:
  a wireless controller: ['zone ?director|smart ?zone', '(zd|sz|scg) ?\d|vsz']
  an access point: ['zone ?flex|unleashed', '(zf ?\d{4}|[rhtm][3-8][0-9]0|t811|e510|c110|p300)(?!\d)']
  a Brocade device without FastIron: ['vdx|slx|mlx|(net|server) ?iron|ce[rs] ?2\d{3}|fabric os']
changes: # the lines that a person is given who orders one
  disable: configure terminal; interface ethernet {port}; disable; end
  enable: configure terminal; interface ethernet {port}; enable; end
  bounce: configure terminal; interface ethernet {port}; disable; enable; end
  reboot: reload
  save: write memory
