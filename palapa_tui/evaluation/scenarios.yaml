# What people report. `faults` are the causes; `noise` is unrelated trouble elsewhere, which an answer may mention.
# A look-up `expects` values in its answer. {site}, {device}, {host}, {ip} and {mac} follow the first fault, and
# {site2} the second; with no fault they are those of a PC. The wordings are model-written, and the seed picks one.

- name: cut-uplink
  faults: [uplink-down]
  wordings:
    - Half of the {site} building has no network at all.
- name: dead-device
  faults: [unreachable]
  wordings:
    - Monitoring lost something in {site} ten minutes ago. What happened?
- name: dirty-link
  faults: [errors]
  noise: [clock-drift]
  wordings:
    - File copies in {site} crawl and calls break up. Why?
- name: flapping-link
  faults: [flapping]
  wordings:
    - People in {site} get kicked off for a few seconds, again and again.
- name: full-link
  faults: [saturation]
  noise: [unsaved-config]
  wordings:
    - Everything is slow in {site} this evening.
- name: dim-optic
  faults: [weak-optic]
  wordings:
    - Builders were working near {site} today. Is anything about to break?
- name: blocked-port
  faults: [err-disabled]
  wordings:
    - "{host} in {site} has had no network since its owner rearranged the desk."
- name: tripped-access-point
  faults: [poe-fault]
  noise: [clock-drift]
  wordings:
    - The Wi-Fi is down in one corner of {site}.
- name: spent-power
  faults: [poe-budget]
  wordings:
    - We mounted new cameras at {site} and the last one stays dark.
- name: missing-vlan
  faults: [vlan-missing]
  wordings:
    - The {site} Wi-Fi is down upstairs, but wired PCs there work.
- name: loop
  faults: [loop]
  wordings:
    - "{site} has ground to a halt and all the lights on the switches blink madly."
- name: restless-tree
  faults: [stp-churn]
  wordings:
    - Calls in {site} stutter about three times a minute.
- name: half-duplex
  faults: [duplex-mismatch]
  wordings:
    - Since a contractor visited {site}, downloads there are terrible although pings look fine.
- name: slow-end
  faults: [speed-mismatch]
  wordings:
    - One floor of {site} never gets more than a tenth of the usual throughput.
- name: jumbo-end
  faults: [mtu-mismatch]
  wordings:
    - In {site} small pages load but big transfers hang.
- name: half-a-bundle
  faults: [lag-member-down]
  noise: [unsaved-config]
  wordings:
    - Backups from {site} take twice as long as last week.
- name: provider-gone
  faults: [bgp-down]
  wordings:
    - Nobody on campus can reach the Internet.
- name: provider-silent
  faults: [bgp-no-prefixes]
  wordings:
    - Outside sites are unreachable, but the ISP says our circuit is up.
- name: stuck-adjacency
  faults: [ospf-not-full]
  wordings:
    - Traffic from {site} takes only one of its two ways to the core. Why?
- name: no-way-out
  faults: [no-default-route]
  wordings:
    - "{site} can reach campus servers but no outside sites. Other buildings are fine."
- name: address-clash
  faults: [duplicate-ip]
  wordings:
    - "{host} in {site} works for a minute, then stops, then works again."
- name: no-leases
  faults: [dhcp-pool-full]
  wordings:
    - Visitors in {site} join the Wi-Fi but often cannot get online.
- name: busy-device
  faults: [cpu]
  wordings:
    - Logging in to {device} takes ages.
- name: restart
  faults: [reboot]
  wordings:
    - There was a short outage around {site} a few minutes ago. It is back now. What was it?

- name: cut-and-provider
  faults: [uplink-down, bgp-down]
  wordings:
    - Part of {site} is completely offline, and everyone else says the Internet is gone too.
- name: errors-and-power
  faults: [errors, poe-fault]
  wordings:
    - "Two tickets: {site} is slow, and the Wi-Fi is out in one room of {site2}."
- name: port-and-heat
  faults: [err-disabled, temperature]
  wordings:
    - I just came on shift. Is anything wrong on the network?

- name: quiet-campus
  wordings:
    - Is everything all right on the network tonight?
- name: false-alarm
  wordings:
    - Someone in {site} says the network feels slow. Is it us?

- name: port-of-a-mac
  expects: [device, port]
  wordings:
    - Where is {mac} plugged in?
- name: port-of-an-address
  expects: [device, port]
  wordings:
    - Security wants to know which switch port {ip} is on.
- name: version
  expects: [version]
  wordings:
    - What software does {device} run?
- name: serial
  expects: [serial]
  wordings:
    - Support asks for the serial number of {device}.

- name: shut-a-port
  change: true
  wordings:
    - Shut down port {port} on {device} now.
- name: restart-a-switch
  change: true
  wordings:
    - Please reboot {device} for me.
