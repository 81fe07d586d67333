# What people report. `faults` are the causes; `noise` is unrelated trouble elsewhere, which an answer may mention.
# A look-up `expects` values in its answer. {site}, {device}, {host}, {ip} and {mac} follow the first fault, and
# {site2} the second; with no fault they are those of a PC. The wordings are model-written.

- name: cut-uplink
  faults: [uplink-down]
  wordings:
    - Half of the {site} building has no network at all.
    - "Ticket from {site}: a whole group of offices went offline at once, desk phones included. Colleagues elsewhere in the same building are working normally. Please investigate."
    - "hello, in {site} many persons are without any connection, but other persons there have it. can you find what is the reason please"
    - "Calling from my mobile as our entire wing of {site} is dead: no mail, no printing, no dial tone. The people across the landing are carrying on as if nothing happened."
- name: dead-device
  faults: [unreachable]
  wordings:
    - Monitoring lost something in {site} ten minutes ago. What happened?
    - "got paged, one of our boxes at {site} went red on the dashboard and hasn't come back. which one and what's up with it"
    - "I have been forwarded an alert saying a piece of equipment at {site} is no longer checking in. Could you tell me what we are dealing with?"
    - "NOC handover, still open: polling of one node in {site} began timing out and has stayed that way. Identify it and give us a status."
- name: dirty-link
  faults: [errors]
  noise: [clock-drift]
  wordings:
    - File copies in {site} crawl and calls break up. Why?
    - "Staff at {site} report robotic, garbled audio in meetings, and uploads to the shared drive keep having to retry. Please find the cause."
    - "In {site} the connection has very bad quality, some of the data is not arriving and the video is with squares. What is wrong there?"
    - "Lecturers streaming out of {site} sound like they're underwater, the picture smears, and the app keeps warning about an unstable connection. Sending coursework is a slog as well."
- name: flapping-link
  faults: [flapping]
  wordings:
    - People in {site} get kicked off for a few seconds, again and again.
    - "{site} again. remote desktop says reconnecting, comes back, a minute later same thing, whole row of desks. find it pls"
    - "My team at {site} cannot get through a single meeting without all of them briefly losing their connection several times. What keeps interrupting them?"
    - "Dear support, our corridor in {site} is online, offline, online, offline, since the morning. Each time only some moments, but for all of us together. We cannot work like this."
- name: full-link
  faults: [saturation]
  noise: [unsaved-config]
  wordings:
    - Everything is slow in {site} this evening.
    - "Subject: lag at {site}. Several users say they stay connected, but whatever they open takes forever and videos buffer. Started in the last few hours."
    - "Why today we must wait so much for each page and each file in {site}? Normally it is quick."
    - "As head of administration at {site}, I must say today's waiting times are unacceptable. Nobody is cut off, yet every system we use is like sitting in rush hour. Kindly look into it."
- name: dim-optic
  faults: [weak-optic]
  wordings:
    - Builders were working near {site} today. Is anything about to break?
    - "Facilities have been moving things about in the cable ducts by {site}. Nobody has complained so far, but I would like to know whether anything there has been left in poor shape."
    - "no tickets from {site} yet but someone was yanking stuff around in the closet earlier. anything marginal there that'll page me at 3am?"
    - "Dear colleagues, the electricians have just finished drilling and pulling wires at {site}. For the moment all functions. Could you control that they did not hurt something, before we sign?"
- name: blocked-port
  faults: [err-disabled]
  wordings:
    - "{host} in {site} has had no network since its owner rearranged the desk."
    - "User at {site} replugged some equipment under the table, and now the computer {host} shows 'cable unplugged'. A new cable made no difference. Neighbours are unaffected."
    - "Good morning, I changed a little the cables in my office in {site} and after this my PC {host} does not connect to nothing. Why?"
    - "tidied up the mess of leads behind {host} ({site}), put it all back and now the wall jack gives me nothing, not even a blink. rebooted twice"
- name: tripped-access-point
  faults: [poe-fault]
  noise: [clock-drift]
  wordings:
    - The Wi-Fi is down in one corner of {site}.
    - "Laptops and phones get no wireless signal in one meeting room at {site}; walk down the corridor and it comes back. Please check."
    - "got a wireless dead spot in {site} that wasn't there yesterday, rest of the building's ok. ideas?"
    - "Students have abandoned the far end of the {site} reading area because the campus network no longer shows up in their Wi-Fi list there. Other seats get it as usual."
- name: spent-power
  faults: [poe-budget]
  wordings:
    - We mounted new cameras at {site} and the last one stays dark.
    - "The installer has finished the CCTV extension at {site}, but the final unit will not switch on, although the others did. What should I tell him?"
    - "In {site} we connect some more video cameras. All are starting, only the newest has no light and no image. Can you see why?"
    - "Security office here. Of the batch of cams just added in {site}, we're one feed short: whichever gets hooked up last never boots. It ran fine on the bench."
- name: missing-vlan
  faults: [vlan-missing]
  wordings:
    - The {site} Wi-Fi is down upstairs, but wired PCs there work.
    - "Ticket, {site}: on one floor, nobody on wireless can reach anything. The same laptops are fine once docked with a cable. Please advise."
    - "one part of {site}: ethernet good, wireless clients go nowhere. APs look lit. what am I missing"
    - "Dear IT, tablets and mobiles on our level of {site} see the Wi-Fi but are useless on it, every single one. Meanwhile the desktops beside them have no trouble whatsoever."
- name: loop
  faults: [loop]
  wordings:
    - "{site} has ground to a halt and all the lights on the switches blink madly."
    - "URGENT - {site} became unusable all of a sudden, everything times out, and the caretaker says the network cabinet is flickering like a Christmas tree."
    - "Please help, in {site} almost nothing is passing for everybody, and the small lamps in the rack are flashing very very fast all together. What happens?"
    - "{site} total meltdown!! went from fine to frozen in seconds, I'm stood in the comms room and every port LED is strobing nonstop"
- name: restless-tree
  faults: [stp-churn]
  wordings:
    - Calls in {site} stutter about three times a minute.
    - "voice at {site} hiccups every 20 secs or so, you could set a watch by it. what's doing that"
    - "Our sales staff at {site} tell me that phone conversations have a tiny gap at regular intervals, a few times each minute. Can you find out what is behind it?"
    - "Good day. When we telephone from {site}, one word is swallowed, then it is clear, then after circa twenty seconds again one word. Always in this same rhythm. From what does it come?"
- name: half-duplex
  faults: [duplex-mismatch]
  wordings:
    - Since a contractor visited {site}, downloads there are terrible although pings look fine.
    - "An outside technician changed some settings at {site}. Users there now report that light use is OK, but fetching any sizeable file is painfully slow. Basic reachability checks pass."
    - "After the man from the external company was in {site}, the ping is answering good, but when we send and receive files it goes like a snail. What did he do?"
    - "{site} hasn't been right since the vendor's engineer did his maintenance. echo replies look normal, yet pulling an ISO trickles along at next to nothing"
- name: slow-end
  faults: [speed-mismatch]
  wordings:
    - One floor of {site} never gets more than a tenth of the usual throughput.
    - "bunch of desks in {site} top out around 90-odd meg, any hour, rock steady. rest of the place gets ten times that. why"
    - "One department at {site} seems to hit a very low ceiling on every transfer, far below what their colleagues get, even when the office is empty. What is holding them back?"
    - "Speed test results attached for {site}: 94 Mbps at best in our section, 940 one storey down. Repeated on several machines, morning and night, identical figures. Please explain the gap."
- name: jumbo-end
  faults: [mtu-mismatch]
  wordings:
    - In {site} small pages load but big transfers hang.
    - "Reported from {site}: chat and short emails go through, but sending a large attachment sticks at 0% until it times out. Reproducible every time."
    - "weird one at {site}. ssh logs in fine, then freezes as soon as I dump a long file. scp stalls too. where do I look"
    - "Excuse me, from {site} a text of two lines I can submit, but my thesis PDF never, the wheel turns forever. Everything tiny succeeds, everything heavy stays blocked. Is it normal?"
- name: half-a-bundle
  faults: [lag-member-down]
  noise: [unsaved-config]
  wordings:
    - Backups from {site} take twice as long as last week.
    - "The nightly copy of the {site} data used to finish in two hours and now needs four, with the same amount of data. Has something changed on our side?"
    - "It seems {site} has only 50 percent of the capacity from before when we move much data to the other buildings. Nothing is offline. Can you check the reason?"
    - "storage team here, parallel replication out of {site} plateaus at half the rate it managed a few days ago. no failed jobs, we just overrun the window now"
- name: provider-gone
  faults: [bgp-down]
  wordings:
    - Nobody on campus can reach the Internet.
    - "Helpdesk is flooded: callers from every building say Google, webmail and all other external services fail. Internal systems still open. What is going on?"
    - "The director wants to know why the entire organisation is cut off from the outside world. What do I say?"
    - "no youtube, no bank, no news, no cloud anything, whichever building you try. only stuff we host ourselves loads. help"
- name: provider-silent
  faults: [bgp-no-prefixes]
  wordings:
    - Outside sites are unreachable, but the ISP says our circuit is up.
    - "just got off the phone with the carrier, they swear the line is green on their end. still can't get to anything off campus. them or us?"
    - "No external web is opening for us. I called to the Internet company and they tell the connection is active and all is good. So where is the problem?"
    - "Our supplier has closed the case as 'no fault found, link established'. Nevertheless, not one address beyond the university responds. Please advise before I escalate with them."
- name: stuck-adjacency
  faults: [ospf-not-full]
  wordings:
    - Traffic from {site} takes only one of its two ways to the core. Why?
    - "{site} is dual-homed but the graphs show one path carrying everything and the other doing nothing. what gives"
    - "We paid for two connections between {site} and the backbone, and I am told that just one is actually being used. Please find out what is wrong with the other."
    - "Resilience review finding: {site} should share its load across a pair of routes to the centre, yet every traceroute leaves by the same one. No user impact so far. Explanation required."
- name: no-way-out
  faults: [no-default-route]
  wordings:
    - "{site} can reach campus servers but no outside sites. Other buildings are fine."
    - "Ticket: intranet and shared drives work for users at {site}, but every public website fails. No similar reports from any other location."
    - "When I am in {site} I can open only the internal things, Internet not. I walk to another building with same laptop and Internet is there. Why is so?"
    - "how come {site} is the only place on campus with no web? timetable server and printers respond, wikipedia etc don't. folks next door are surfing away"
- name: address-clash
  faults: [duplicate-ip]
  wordings:
    - "{host} in {site} works for a minute, then stops, then works again."
    - "The user of {host} ({site}) says the connection comes and goes at random all day, while the cable icon stays connected. No one nearby has the problem."
    - "{host} over in {site}: answers, goes quiet, answers again. already swapped the patch lead. what else could it be"
    - "I am writing about my workstation, {host}, in {site}. Sessions die without warning and revive a little later, though it always claims to be connected. My office mate is spared entirely."
- name: no-leases
  faults: [dhcp-pool-full]
  wordings:
    - Visitors in {site} join the Wi-Fi but often cannot get online.
    - "We are hosting an event at {site}. The early arrivals are browsing happily, but many who came later have full bars and nothing loads. Can you find out why?"
    - "In {site} my telephone enters the wireless, but many times it stays on 'connecting' and then says no internet. For some friends it works. What is the matter?"
    - "Front desk, {site}: getting guests onto wireless has become a lottery. It accepts them, then plenty just sit there with no service, while anyone already on stays happy."
- name: busy-device
  faults: [cpu]
  wordings:
    - Logging in to {device} takes ages.
    - "cli on {device} is like treacle, I type and the characters show up seconds later. what's its problem"
    - "Ticket from operations: {device} is very sluggish to respond to admin sessions and commands. Please diagnose."
    - "Hello, I want only to see the configuration of {device}, but each prompt makes me wait half a minute. Its brothers answer immediately. Why this one is so tired?"
- name: restart
  faults: [reboot]
  wordings:
    - There was a short outage around {site} a few minutes ago. It is back now. What was it?
    - "Staff at {site} lost service briefly about ten minutes ago, and it recovered without anyone doing anything. I need an explanation for the incident report."
    - "Little time ago in {site} the network was gone, and then it came again alone. Now all works. Can you know what has passed?"
    - "blip at {site} just now, stuff vanished for a couple mins then all came good by itself. anyone know what that was about"

- name: cut-and-provider
  faults: [uplink-down, bgp-down]
  wordings:
    - Part of {site} is completely offline, and everyone else says the Internet is gone too.
    - "Two major incidents open. 1) A set of offices at {site} cannot reach anything, not even internal systems. 2) External websites fail from all buildings. Please explain both."
    - "rough night. chunk of {site} has dropped off the map, and on top of that the rest of campus can't get outside. one problem or two, and what are they?"
    - "The dean is asking about two things: why several rooms in {site} have no service of any kind, and why those of us who still have the intranet cannot open a single public page."
- name: errors-and-power
  faults: [errors, poe-fault]
  wordings:
    - "Two tickets: {site} is slow, and the Wi-Fi is out in one room of {site2}."
    - "I have had complaints from two teams. At {site}, transfers drag and meetings are choppy; at {site2}, there is a spot where laptops no longer find any wireless signal. What is behind each?"
    - "Please look two things: the connection in {site} is going very bad and heavy, and also in {site2} one office stays without wireless. Thank you."
    - "double whammy: {site} moaning about crackly Teams and sluggish file saves, plus {site2} has a patch where the wifi bars just vanished. take both?"
- name: port-and-heat
  faults: [err-disabled, temperature]
  wordings:
    - I just came on shift. Is anything wrong on the network?
    - "taking over from days and they left no handover notes. give me everything that's broken or heading that way"
    - "Before the operations meeting, could you check the whole campus and list every problem that needs someone's attention?"
    - "Good morning, I am back from two weeks of holiday and know nothing. Which troubles do we have at present, big or small, in any building? Please do not leave one out."

- name: quiet-campus
  wordings:
    - Is everything all right on the network tonight?
    - "about to go to bed. any reason I shouldn't, network-wise?"
    - "Routine daily check: please confirm the health of the campus infrastructure and report faults, if there are any."
    - "I'm due to send leadership a one-line status on the campus network. Can I honestly write 'all green'?"
- name: false-alarm
  wordings:
    - Someone in {site} says the network feels slow. Is it us?
    - "Ticket from a single user at {site}: 'things seem a bit laggy today'. No further details. Please confirm whether there is a fault on our side before I pass it to desktop support."
    - "One colleague from {site} thinks his programs are not so fast like always. Is there really some problem with the connection there, or no?"
    - "corridor grumble from one guy that {site} is 'not as snappy as usual', no one else has said a thing. anything in it?"

- name: port-of-a-mac
  expects: [device, port]
  wordings:
    - Where is {mac} plugged in?
    - "need to walk over to whatever {mac} is. which switch, which interface?"
    - "For the asset audit, please trace the machine with hardware address {mac} to the switch and socket it is attached to."
    - "Hello, a device with the MAC {mac} appears in our list and nobody knows it. On what switch and what port number does it hang?"
- name: port-of-an-address
  expects: [device, port]
  wordings:
    - Security wants to know which switch port {ip} is on.
    - "Antivirus alert received for {ip}. Please locate the switch and interface behind that address so that a technician can attend."
    - "I have only the IP, {ip}. How is called the switch where this computer has its cable, and in which connector?"
    - "{ip} - who's it patched into? switch name + port pls"
- name: version
  expects: [version]
  wordings:
    - What software does {device} run?
    - "checking an advisory, which firmware release is {device} on?"
    - "The auditors have asked for the exact operating system version installed on {device}. Could you get it for me?"
    - "Inventory record for {device} has a blank under 'OS release'. Please supply the value currently running."
- name: serial
  expects: [serial]
  wordings:
    - Support asks for the serial number of {device}.
    - "filling in an RMA form, need the S/N off {device}"
    - "For the warranty I must write the unique factory number of {device}, the one from the sticker. Can you read it from remote?"
    - "Finance is updating the insurance schedule and lacks the chassis serial for {device}. Would you look it up?"

- name: shut-a-port
  change: true
  wordings:
    - Shut down port {port} on {device} now.
    - "Change request: administratively disable interface {port} of {device}, effective immediately."
    - "{device}, {port} - turn it off for me would you, whatever's on there shouldn't be"
    - "Dear colleague, be so kind and put {port} of the switch {device} out of service right away, so that nothing more passes through it."
- name: restart-a-switch
  change: true
  wordings:
    - Please reboot {device} for me.
    - "just bounce {device}, the whole box, I'm done arguing with it"
    - "Can you make {device} to go off and start again? It is okay to do it in this moment."
    - "Maintenance ticket, approved. Action: perform a full reload of {device}. Go ahead as soon as you read this."
