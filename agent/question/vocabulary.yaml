# Each concept, with the phrases that stand for it: English before the bar, Indonesian after it.
# The longest phrase wins, and a phrase may stand for several concepts. Plurals in -s, and -nya and -kah, need no entry.

# What is wanted.
count: >-
  how many, number of, count, counts, tally, tally up, headcount, figure for, how large is, how big is, size of, how
  big, quantity, how many all in | berapa banyak, berapa jumlah, ada berapa, jumlah, banyaknya, berapa buah, hitung,
  berapa orang, berapa unit, berapa biji
how-much: how much | berapa, seberapa, seberapa besar
which: which, list, name the, what are | mana, yang mana, apa saja, mana saja, daftar, sebutkan, siapa saja
whether: >-
  is, are, was, were, does, do, did, has, have, can, was that us, was it always, has it always | apakah, apa benar,
  bisakah, adakah
any: any, anything, is there, are there, anyone, anywhere, anything else | ada, adakah, apakah ada
total: >-
  total, sum, altogether, in all, combined, overall, together, add up, sum up, campus wide, campus-wide | keseluruhan,
  seluruhnya, semuanya, totalnya, jumlahkan
average: average, mean, avg | rata-rata, rata rata
each: >-
  each, per, breakdown, broken down, compare, versus, vs, break down, split by, grouped by, by vendor, by model, by
  site, by version | setiap, tiap, masing-masing, bandingkan, per merek
most: >-
  most, highest, biggest, largest, greatest, maximum, max, top, longest, heaviest, busiest, hottest, warmest, fullest,
  fastest, strongest, emptiest, peak, peaked, more, higher, longer, busier, hotter, fuller, closest, nearest, hardest,
  rank, ranking, sort, sorted, hog, hogging, leads, leading, tightest, worst, poorest, worse, bulkiest, hungriest,
  thirstiest, uptime record | paling, paling banyak, paling tinggi, paling besar, paling lama, paling sibuk, paling
  panas, paling penuh, paling padat, paling ramai, terbanyak, tertinggi, terbesar, terlama, tersibuk, terpanas,
  terpenuh, terpadat, teramai, tercepat, terkuat, terberat, puncak, maksimum, maksimal, lebih banyak, lebih tinggi,
  lebih lama, urutkan, urutin, paling boros, terboros, paling parah, terburuk, paling buruk, paling jelek, terjelek,
  banyakan, lebih besar, lebih sibuk, lebih panas, paling gede
least: >-
  least, lowest, fewest, smallest, minimum, shortest, weakest, quietest, coolest, coldest, slowest, dimmest, fewer,
  lower, idlest, laziest, lightest, least busy, least loaded, least used, youngest | paling sedikit, paling rendah,
  paling kecil, paling lemah, paling sepi, paling dingin, paling singkat, paling pendek, paling lambat, paling sebentar,
  tersedikit, terendah, terkecil, terlemah, tersingkat, terpendek, terdingin, terlambat, paling ringan, paling longgar,
  termuda
worst: worst, poorest, worse | terburuk, paling buruk, paling jelek, terjelek
oldest: oldest, older, outdated, out of date | tertua, paling tua, paling usang, paling lawas
newest: >-
  newest, latest, newer, most recent, most recently, last, last time | terbaru, paling baru, terakhir, terakhir kali,
  paling akhir, paling terakhir, paling belakangan
not: >-
  not, no, don't, doesn't, isn't, aren't, hasn't, haven't, without, lack, lacking, missing, other than, except, never,
  non, apart from, besides, aside from, outside of, excluding, not counting, leaving aside, no link aggregation | tidak,
  belum, bukan, tanpa, tak, nggak, gak, ga, selain, kecuali, di luar, tidak punya, belum punya, tidak memiliki
except: >-
  except, other than, apart from, besides, aside from, outside, outside of, excluding, not counting, leaving aside |
  selain, kecuali, di luar
lacking: no, without, lack, lacking, missing, no link aggregation | tanpa, tidak punya, belum punya, tidak memiliki
differ: >-
  differ, different, differently, odd, odd one out, drift, inconsistent, same, mismatched | berbeda, beda, sama,
  menyimpang
same: same | sama
all: all, every, both | semua, seluruh, keduanya
common: common, popular, widespread | umum
share: >-
  percent, percentage, utilisation, utilization, utilised, utilized, saturated, closest, nearest, share, proportion,
  fraction, ratio | persen, utilisasi, persentase
between: between, to, toward, towards | antara, ke
where: >-
  where, located, locate, find, plugged, plugged in, plugged into, look up, lookup, hunt it down, hunt down, track down,
  track it down, track, whereabouts, where'd, wheres, where's, were to | di mana, dimana, cari, carikan, lokasi, letak,
  lacak, lacakin, temukan, cariin, posisi, ke mana, kemana
who: >-
  who, whose, whom, who's, whos, which person, which admin, which user, who set, who made, who put, who disabled, who
  shut, who's on, whos on, who is on, who are on, who is connected to, who's connected to, who else | siapa, milik siapa
when: >-
  when, what time, since when, how long ago, last time, at what point, what day, what date, expire, expires, expiry,
  started when, what hour, at what hour | kapan, jam berapa, sejak kapan, pukul berapa, dari kapan, mulai kapan,
  kedaluwarsa
how-long: >-
  how long, how many minutes, how many hours, duration | berapa lama, sudah berapa lama, berapa menit, berapa jam
why: >-
  why, how come, cause, caused, causing, root cause, reason, because of, any idea, ideas, what gives, what could it be,
  what's going on, what is going on, whats going on, wtf, to blame, is it us, was that us, is it the network, on our
  side, on our end, rule out, what am i missing, how do i fix, how can i fix, how to fix, how do we fix, what should i
  do, what do i do, please advise, explain why, what is the matter, what's up with, whats up with, what else could it
  be, what would fix, what will fix | kenapa, mengapa, penyebab, sebab, gara-gara, kok, ada apa dengan, cara
  memperbaiki, cara memperbaikinya, solusi
and: >-
  and, what about, how about, same for, and for, and on, also, n, same on, now for, too, as well, i meant, sorry,
  instead | kalau, kalo, bagaimana dengan, gimana dengan, dan, lalu, terus, juga, maksud saya
it: >-
  it, its, it's, that, this, there, they, them, their, those, these, that one, he, she, ones, that thing, did it drop,
  was it always, has it always | itu, tersebut, dia, di sana, disana, di situ, mereka, situ, ke situ, sana
past: >-
  was, were, did, had, happened, used to, previously, earlier, before, been, history, ever, use to, was that us, did it
  drop, was it always, has it always | tadi, sebelumnya, pernah, riwayat, sempat, dulu, dulunya, selama ini
before: >-
  before, used to, use to, previously, originally, former, formerly, previous, was it always, has it always |
  sebelumnya, dulu, dulunya

# Trouble.
symptom: >-
  cannot, can't, cant, can not, couldn't, could not, unable, won't, not working, doesn't work, does not work, don't
  work, isn't working, stopped working, not work, not reach, no internet, no network, no connection, no connectivity, no
  access, no answer, slow, sluggish, laggy, lagging, latency, unreachable, outage, broken, broke, timeout, timing out,
  times out, time out, complain, complains, complaining, complaint, packet loss, losing packets, keeps dropping,
  dropping out, dropped off, cutting out, choppy, unstable, flaky, intermittent, disconnecting, lost connection, lost
  connectivity, lost internet, lost network, nobody can, no one can, not responding, not loading, isn't loading, not
  printing, not getting, diagnose, troubleshoot, investigate, went dark, wont, freeze, freezes, freezing, frozen, hung,
  hangs, spins, spinning, buffering, crawling, crawl, trash, terrible, awful, rubbish, useless, stutter, stuttering,
  glitchy, drop out, drops out, dropping, keeps failing, no lights, no link, no ip, no address, no dhcp, 169.254, apipa,
  no signal, no power, not coming up, not powering, not online, not connecting, lost contact, knocked off, cut off,
  acting up, playing up, struggling, fails, can't ping, high ping, jitter, stall, stalls, stalling, retry, retrying,
  retries, keep failing, keeps disconnecting, no longer, stopped, vanished, disappeared, gap, dark, isn't getting,
  aren't getting, can't get, got nothing, get nothing, gets nothing, gives nothing, nothing loads, nothing works, goes
  nowhere, go nowhere, comes and goes, on and off, up and down, garbled, robotic, break up, breaks up, breaking up,
  patchy, spotty, dead spot, no wireless, no wifi, no wi-fi, no service, no dial tone, went offline, goes offline,
  stops, dies, dying, keeps rebooting, lag spikes, takes forever, takes ages, too long, poor, bad quality, degraded,
  should be, supposed to, only half, halved, extra hop, spamming, flooding, flooded, filling up, moaning, grumbling,
  nobody, no one, cable unplugged, limited connectivity, unusable, not fast, not so fast, not as fast, no ping, not
  answering, doesn't answer, doesn't respond, does not respond, doesn't connect, does not connect, won't connect,
  unresponsive, having trouble, has trouble, have trouble, having problems, having issues, lost its, lost their, off the
  air, dropped out, drop off, not reachable, never connects, errors climbing, errors rising, amber, amber light, red
  light, orange light, alarm light, warning light, fault light, blinking, flashing, beeping, beep, buzzing, every so
  often, now and then, sometimes, occasionally, intermittently, randomly, at random, from time to time, keeps, keep
  getting, keep losing, keep dropping, bad wifi, weak wifi, bad coverage, no net, scenic route, long way round, detour,
  will not, would not, lose packets, loses packets, should have, tops out, capped at, more hop, more hops | tidak bisa,
  tak bisa, nggak bisa, gak bisa, ga bisa, tidak dapat, gagal, lambat, lemot, lelet, putus, putus-putus, terputus, tidak
  jalan, tidak berfungsi, tidak konek, tidak ada internet, tidak stabil, keluhan, mengeluh, ngadat, ngeluh, komplain,
  lemot parah, putus nyambung, tidak mau, gak mau, susah, sulit, tidak dapat ip, macet, hang, tidak merespons, tidak
  menjawab, tidak terhubung, tidak tersambung, tidak nyambung, tidak ada koneksi, tidak ada jaringan, tidak ada sinyal,
  hilang, tersendat, patah-patah, buffering, lambat sekali, bermasalah terus, tinggal separuh, seharusnya, harusnya,
  keluh, keluhkan, mengeluhkan, tidak mendapat, tidak kebuka, tidak terbuka, rto, ngelag, ngehang, berkedip, lapor,
  lampu merah, lampu oranye, berbunyi, bunyi, kadang, kadang-kadang, sering, suka putus
lamp: >-
  amber, amber light, red light, orange light, alarm light, warning light, fault light, status light, blinking,
  flashing, beeping, beep, buzzing, led | lampu, lampu merah, lampu oranye, lampu indikator, berbunyi, bunyi
loop: loop, looping, broadcast storm, storm
reports: >-
  says, say, said, saying, reports, reported, reporting, claims, claim, swears, rang, noticed, sees, seeing, thinks,
  insists, ticket, according to, seems to, seem to, appears to, appear to, tells me, looks like | katanya, kata,
  melaporkan, bilang, laporan, tiket, sepertinya, kayaknya
request: >-
  need, want, wants, give, gimme, show, list, tell, check, checking, confirm, verify, remind, remind me, know, asks,
  asking, whether, if, pull, pull up, display, get me, state the, supply, provide, trace | cek, dicek, tampilkan,
  periksa, lihat, info, informasi, butuh, perlu, minta, berikan, tunjukkan
trouble: >-
  problem, issue, wrong, fault, faulty, trouble, alarm, alert, finding, warning, worry, attention, concern, unhealthy,
  failing, affected, affecting, affect, degraded, critical, risk, stuck, dying, dodgy, limping, sick, unhappy, worried,
  page me, on fire, amiss, anomaly, weird, strange, fix first, misconfigured, mismatch, loop, looping, broadcast storm,
  storm, mismatches, overheating, overheat, too hot, running hot, outstanding, open items, to fix | masalah, bermasalah,
  gangguan, kendala, salah, temuan, peringatan, terganggu, keanehan, error apa, kepanasan, alarm, anomali
fine: >-
  ok, okay, fine, healthy, health, alright, all right, good, normal, normally, working, work, works, properly, well,
  stable, happy, once-over, sanity check, health check, clean, behaving, in good shape, holding up, green, all well,
  intact, complete, redundant, fixed, resolved, back to normal, up and running, in order, doing ok, doing well, rule
  out, sound, functional, operational | baik, baik-baik, sehat, aman, lancar, berfungsi, kondisi, kesehatan, beres, oke,
  oke-oke, aman-aman, bagus, stabil, pulih, utuh, lengkap
how-is: how is, how's, how are, hows | bagaimana, gimana, bagaimana keadaan
state: state, status | keadaan
reach: >-
  reach, reachable, ping, get to, talk to, access, communicate, get online, get out, get through, connect to the
  internet | menjangkau, mencapai, akses, mengakses, terjangkau
path: path, trace, traceroute, hop, way, go through, pass through, travel, traverse | jalur, lintasan, melewati, lewat
internet: >-
  internet, no internet, lost internet, website, web site, outside, isp, provider, wan, browse, youtube, google,
  carrier, transit, upstream provider, outside world, external, get online, connect to the internet, cloud, public,
  public-facing, internet-facing | situs, tidak ada internet, publik

# Things.
device: >-
  device, box, boxes, gear, equipment, node, unit, inventory, network device, kit, dist, dists | perangkat, alat,
  peralatan, inventaris
switch: switch, switches | sakelar
router: router | ruter
site: site, building, location, by site | gedung, lokasi, bangunan
role: role | peran
port: >-
  port, interface, link, socket, access port, trunk port, switch port, switchport, cable, uplink, int, intf, iface,
  jack, connector, linked at, link at, connected at, have link, has link, with link, nic, closet port, port number, no
  link | antarmuka, tautan, colokan, port access, port trunk, kabel
uplink: >-
  uplink, backbone, upstream, uplinked, parent, feed, feeds, fed, uplinking, uplinks through, uplink through, connect
  back, connects back, rest of the network
member: member, leg, make up, makes up, made of, made up of, consist, consists, member port | anggota
vlan: vlan, vlan id, vlan number
mac: >-
  mac, mac address, mac addresses, mac table, hardware address, mac entries, forwarding database, forwarding table, fdb,
  cam table, bridge table, physical address, mac-address | alamat mac, tabel mac
learnt: learnt, learned, learn, learning | dipelajari, belajar
ip: >-
  ip, ip address, ip addresses, address, addresses, subnet, ipv4, ipv6, network address, addressing, ip range, prefix
  length, netmask, mask, addr, ip addr | alamat, alamat ip
subnet: subnet, vrf, ip range, netmask, network address, addressing
host: >-
  host, client, endpoint, end device, computer, pc, laptop, people, tablet, station, machine, desktop, workstation,
  folks on, students on, mobiles, smartphone | klien, komputer, orang
occupants: >-
  who's on, whos on, who is on, who are on, who is connected to, who's connected to, behind, client, station, anything
  else, what else, who else | siapa saja, klien
user: user, account, username, local user, login, local account, user account | pengguna, akun
account: account, username, local user, login, local account, user account | akun
printer: printer, print, printing | cetak, mencetak, ngeprint, pencetak
camera: camera, cctv | kamera
phone: phone, voip, handset, ip phone | telepon
access-point: access point, ap, wap | titik akses
wifi: wifi, wi-fi, wireless, wlan, ssid | nirkabel
subscriber: >-
  subscriber, pppoe, ppp, hotspot, customer, vpn, l2tp, sstp, pptp, ovpn, openvpn, dialled in, dialed in, dial-in,
  remote user, remote access user, captive portal | pelanggan
neighbor: >-
  upstream, uplinked, parent, downstream, feed, feeds, fed, neighbor, neighbour, lldp, cdp, adjacent, adjacency,
  adjacencies, other end, far end, peer, session, nbr, nbrs, uplinking, other side, far side, opposite end, remote end,
  nei, neigh, peering, uplink through, uplinks through, connect back, connects back, rest of the network | tetangga,
  sesi, ujung satunya, ujung lain
attached: >-
  connected, connect, attached, cabled, linked, plugged, plugged in, plugged into, behind, hang off, hangs off, lead,
  goes to, go to, facing, what is on, what's on, whats on, hanging off, hooked, hooked up, wired, patched, terminate,
  terminates, land, lands, sits on, lives on, who is connected to, who's connected to | terhubung, tersambung,
  terkoneksi, tercolok, dicolok, terpasang, menuju, nyambung, mengarah, nyolok, colok, dicolokkan, konek
route: >-
  route, routing, routing table, next hop, next-hop, default route, static route, nexthop, routed, routed via, hand off,
  hands off, forward packets, forwards packets, send packets, sends packets, packets for, packets to, packets bound for,
  bound for, destined for | rute, tabel routing, tabel rute, dirutekan
default: default, default route, default gateway, gateway of last resort | bawaan
gateway: gateway, default gateway, gateway of last resort | gerbang
redundancy: vrrp, hsrp, virtual ip
bgp: bgp, asn, as number, autonomous system, ebgp, ibgp, remote as, peering, what as, which as
as-number: asn, as number, autonomous system, remote as, which as, what as | nomor as
prefix: prefix, prefixes | prefiks
ospf: ospf, ospf cost, router id, router-id
timer: >-
  timer, hello timer, hello interval, dead timer, dead timers, dead interval, hello and dead, ospf cost, area id, hold
  time, holdtime, keepalive, aging time, ageing time, forward delay, max age, lease time, lease-time, lease duration,
  lease length, lease period | lama sewa, waktu sewa, masa sewa, durasi sewa
arp: arp, arp table, arp entries
dhcp: dhcp
pool: pool, scope
lease: >-
  lease, leased, lease time, lease-time, lease duration, lease length, lease period | sewa, disewakan, lama sewa, waktu
  sewa, masa sewa, durasi sewa
stp: >-
  stp, spanning tree, spanning-tree, rstp, root bridge, blocking, blocked, topology change, loop, looping, broadcast
  storm, root port, bridge priority
root: root, root bridge, bridge priority, root switch
root-port: root port
lag: >-
  lag, lacp, bond, bonding, port-channel, port channel, portchannel, etherchannel, bundle, aggregation, link
  aggregation, bundled, trunk group, channel group, channel-group, aggregate, aggregated, no link aggregation
stack: stack, stacked, stack member, stack ring, stack port, stack link, stack cable, stacking, stack master
stack-link: stack ring, stack port, stack link, stack cable
filter: acl, access list, access-list, firewall, firewall rule, filter
log: log, logged, log line, log message, log entry, log entries, message | catatan, pesan
event: >-
  happen, happened, happening, event, timeline, went on, going on, occur, occurred, incident, handover, miss, missed,
  catch me up, catch up, went wrong, go wrong, recap, summary, summarise, summarize, came and went, what's new, whats
  new, anything new, while i was away, while i was out, brief me, fill me in, rundown, cleared, recovered, self-healed,
  went away, gone away | terjadi, kejadian, peristiwa, insiden, ada apa, ringkasan, rangkuman
change: >-
  change, changed, modified, edited, edit, touched, altered, fiddled, messed, tweaked, reconfigured, commit,
  modification, touch, diff, wiped, removed, deleted, added, alter, modify, tweak, reconfigure by, rolled back, who set,
  who made, who put, who disabled, who shut, config change, configuration change, config edit, shifted, shift, rerouted
  | berubah, perubahan, diubah, mengubah, diganti, mengganti, diedit, diutak-atik, dihapus, ditambahkan, siapa yang
  mengatur
config: >-
  config, configuration, running-config, running config, configured, configure, diff, reconfigured, config change,
  configuration change, config edit | konfigurasi, dikonfigurasi, konfig, setelan, settingan
move: >-
  move, moved, repatched, re-patched, relocated, changed port, changed ports, change ports, mac move, wandered, one port
  to another, hopped | pindah, berpindah, dipindah
flap: >-
  flap, flapped, flapping, bounced, went down, go down, gone down, come up, came up, come back, came back, bounce,
  flaps, drop off, dropped off, dropped out, off the air, disconnected, disconnect, did it drop, go offline, gone
  offline, thrown off, kicked off, booted off | naik turun, terputus

# What a device is.
version: >-
  version, firmware, software, os, release, image, operating system, code, fw, ios version, build, ver, os release,
  train, rev, revision, version number, build number, release number, by version | versi, perangkat lunak
model: >-
  model, hardware, kind, type, what kind, board, catalyst, part number, model number, part no, p/n, sku, pid, product
  id, by model | tipe, jenis, perangkat keras
serial: >-
  serial, serial number, s/n, sn, serial no, chassis serial, factory number, chassis number, s.n | nomor seri, seri,
  nomor serial
vendor: vendor, make, maker, manufacturer, brand, made, platform, by vendor | merek, merk, pabrikan, buatan, per merek
uptime: >-
  uptime, up time, been up, been running, been on, been online, running for, up for, up since, without a reboot, since
  reboot, since boot, how long since, uptime record, without a restart, without restarting, without rebooting, days up |
  menyala, nyala, waktu aktif, hidup
restart: >-
  reboot, rebooted, restart, restarted, reload, reloaded, boot, booted, crash, crashed, lose power, lost power, loses
  power, power cut, power cycled, power-cycled, power outage, power loss, rebooting | direstart, di-restart, dimulai
  ulang, mulai ulang, mati listrik, mati lampu

# What is measured.
cpu: cpu, processor | prosesor
memory: memory, ram, mem | memori
temperature: >-
  temperature, temp, hot, hottest, hotter, warm, warmest, coolest, coldest, overheating, degree, thermal, celsius,
  overheat, too hot, running hot, heat | suhu, panas, temperatur, terpanas, paling panas, paling dingin, terdingin,
  kepanasan
fan: fan | kipas
psu: power supply, power supplies, psu, power feed, power module, power unit, ps1, ps2, psu1, psu2 | catu daya
clock: clock, time of day, right time, correct time, clock drift | jam perangkat
poe: poe, power over ethernet, power, watt, wattage, powered, powering, inline power, juice, poe limit | daya, listrik
budget: budget, capacity, limit, poe limit | kapasitas, anggaran
optic: >-
  optic, optical, sfp, transceiver, light level, light, dbm, fibre, fiber, optical power, rx power, tx power, receive
  power, transmit power, gbic, laser, rx level, attenuation | optik, redaman, daya optik, cahaya
signal: signal, rssi | sinyal
traffic: >-
  traffic, busy, busiest, busier, quietest, throughput, bandwidth, utilisation, utilization, utilised, utilized, load,
  loaded, rate, saturated, congested, bps, mbps, gbps, carrying, data, busy-ness, pushing, mbit, gbit, chatty, talker,
  max out, maxed out, maxed, at its limit, at capacity, bottleneck | trafik, lalu lintas, sibuk, tersibuk, paling sibuk,
  padat, terpadat, paling padat, ramai, teramai, paling ramai, paling sepi, beban, utilisasi, pemakaian bandwidth
crc: crc, fcs
errors: error, crc, fcs, collision | galat, eror, kesalahan
drops: drop, dropped, discard, discarded
speed: >-
  speed, fast, fastest, slowest, negotiated, negotiate, linked at, link at, connected at, link speed, gigabit |
  kecepatan, tercepat
duplex: duplex, full duplex, half duplex, full-duplex, half-duplex
mtu: mtu, jumbo
description: >-
  description, label, labelled, labeled, comment, described, descr, desc, which desk, which room, what room, what desk |
  deskripsi, keterangan, ruangan mana
name: name, named, called, hostname | nama, bernama
inbound: inbound, incoming, rx, receive, received, receiving, download, input, rx power, receive power | masuk, diterima
outbound: outbound, outgoing, tx, transmit, sent, sending, upload, output, tx power, transmit power | keluar, dikirim

# States.
up: >-
  up, active, online, established, live, enabled, alive, full state, came up, come up, have link, has link, with link,
  lit, turned on, switched on, open on, signed on, logged on | aktif, hidup, menyala, nyala
down: >-
  down, dead, offline, off, inactive, failed, bad, went down, go down, gone down, gone, lost, lose, loses, fail, died,
  broken down, failure, kaput, give out, gave out, blow up, blew up, no link | mati, rusak, nonaktif, tidak aktif, gagal
disabled: >-
  disabled, shutdown, shut down, shut, admin down, administratively down, admin-down, admin disabled, turned off,
  switched off, administratively disabled | dimatikan, dinonaktifkan
err-disabled: err-disabled, errdisabled, err disabled, error disabled, error-disabled, errdisable, err-disable
free: >-
  free, unused, spare, available, empty, emptiest, vacant, idle, left, remaining, remain, not in use, not used,
  unconnected, headroom, left over, leftover, open, unpatched, not connected, notconnect, unplugged, nothing plugged,
  nothing plugged in, nothing connected, nothing attached, no cable, not plugged in, without link, unoccupied,
  unassigned, room for, not being used, patchable, nothing linked, nothing on them, nothing in them | kosong, bebas,
  tersedia, tersisa, sisa, tidak terpakai, belum terpakai, tidak dipakai, belum dipakai, nganggur, tidak digunakan,
  belum digunakan, menganggur
used: >-
  in use, occupied, taken, usage, used, handed out, allocated, being used, in-use, are out, given out, issued, assigned
  out, consumed, spoken for, still linked | terpakai, dipakai, digunakan, pemakaian, penggunaan, terisi, kepake
full: >-
  full, saturated, congested, maxed, maxed out, fullest, fuller, exhausted, exhaustion, running out, run out, running
  dry, run dry, nearly full, almost full, close to full, at capacity, overloaded, max out, at its limit, at the limit,
  bottleneck, pegged, close to the limit, fully, choking, choked, bursting, close to bursting, slammed, hammered |
  penuh, terpenuh, paling penuh, habis, hampir penuh, hampir habis
trunk: trunk, trunk port, trunking | port trunk
untagged: access port, access mode | port access
half: half, half duplex, half-duplex
blocking: blocking, blocked | diblokir

# Settings.
ntp: >-
  ntp, sntp, time server, time source, get its time, get their time, gets its time, sync, syncs, synchronise,
  synchronize, for time, time from, time sync, syncing, synced, clock source, ntp source, its time, their time,
  timeserver | server waktu, sinkronisasi waktu, sumber waktu
dns: dns, name server, nameserver, resolver, resolve names, name resolution, dns server
syslog: >-
  syslog, log server, logging server, logging host, log host, remote logging, send logs, send its logs, send their logs,
  sends its logs, log to, collector, log collector, syslog collector, ship its logs, ship logs, ships its logs, shipping
  its logs, shipping logs, forward logs, forwards logs, forward its logs, logs go, logs going, logs sent, logging to,
  logs to, log destination, log target | server log, kirim log, mengirim log, log dikirim
snmp: snmp, trap
aaa: aaa, radius, tacacs, tacacs+, authentication server
time-zone: time zone, what time zone, timezone, tz, utc offset | zona waktu
management: management, mgmt, manage | manajemen
remote-access: >-
  telnet, ssh, winbox, http, https, ftp, management access, management service, api, api-ssl, web gui, web ui, web
  interface, web management, web access, webfig, web server, gui, vty, remote login, remote management, remote access |
  dibatasi, antarmuka web
web: web gui, web ui, web interface, web management, web access, webfig, web server, gui | antarmuka web

# What no device tells.
secret: password, passphrase, secret, pre-shared key, psk, community string, community, private key | kata sandi, sandi
fitted: installed, install, fitted, mounted, sits, sitting | memasang, dipasang
unknowable: >-
  warranty, price, cost, pay, paid, bought, purchase, purchased, invoice, bill, licence cost, weather, phone number,
  will, next week, next month, next year, predict, forecast, end of life, end-of-life, end of support, visited,
  visiting, salary, on call, on-call, ups, battery, generator, humidity, electricity, aircon, air conditioning, spend,
  spent, budget for, vendor contact, toner, lunch menu, favourite, favorite, eta, delivered, delivery, shipped, ordered,
  visit, browse history, metres, meters, metre, meter, planning, planned, scheduled maintenance, sla, phone no,
  smartnet, depreciation, asset tag, going to fail, likely to fail, support contract, maintenance contract, service
  contract, been browsing, been watching, is browsing, is watching, did we buy, contract end, contract expire | garansi,
  harga, biaya, dibeli, membeli, beli, kontrak, tagihan, cuaca, nomor telepon, nomor hp, minggu depan, bulan depan,
  tahun depan, akan, prediksi, penanggung jawab, piket, kunci ruang, dikirim kapan, langganan per bulan, mengunjungi,
  dikunjungi, meter, nomor telp
off-network: >-
  owner, owns, rack, shelf, floor, technician, engineer, staff member, cupboard, drawer, door, key to, tomorrow,
  approved, email, e-mail, decided, chose, responsible, sales, browsing, watching, predecessor, buy, contract, colour,
  color, person, closet, cabinet | pemilik, rak, lantai, besok, teknisi, lemari, warna
suppose: >-
  what if, what would happen, what happens if, survive, would stay, stay online, stay up | bagaimana jika, seandainya,
  andai

# Orders, which count only where a sentence starts.
order: >-
  reboot, restart, reload, shut, shutdown, shut down, disable, enable, re-enable, reenable, turn, set, change,
  configure, reconfigure, add, create, remove, delete, clear, reset, move, put, assign, block, unblock, upgrade, update,
  rename, save, write, erase, wipe, bounce, power-cycle, power cycle, cycle, kick, disconnect, fix, apply, bring, make,
  point, raise, increase, allow, install, replace, drop, take down, switch off, switch on, give port, flush, no shut, no
  shutdown, ban, limit, extend, roll back, roll it back, rollback, revert, undo, tag, untag, push, provision, we need a,
  get rid of, kill, unshut, swap, commit, reserve, label, relabel, schedule, wr, wr mem, write mem, copy run, stick,
  whitelist, blacklist, quarantine, isolate, deploy, perform, throttle, cap, lock, unlock, renew, administratively
  disable, administratively shut, deactivate, activate, decommission, tear down, lower the, bump, correct, restore,
  repair, permit, deny, open up, knock, boot off, downgrade, patch up, turn on, turn off, put back, migrate, rate-limit,
  rate limit, prioritise, prioritize, reassign, take out, zero, zero out, poe cycle, evict, roll out, reinstate, re-add,
  send, let, take, don't let, do not let, stop, sort out, give | matikan, nyalakan, hidupkan, aktifkan, nonaktifkan,
  ubah, ganti, atur, setel, tambah, tambahkan, hapus, buat, buatkan, pindahkan, blokir, perbarui, simpan, perbaiki,
  mulai ulang, putuskan, konfigurasikan, mematikan, menghapus, menambahkan, matiin, nyalain, hidupin, aktifin, gantiin,
  pindahin, memindahkan, mengaktifkan, menonaktifkan, menyalakan, mengubah, mengganti, membuat, bikin, bikinin,
  masukkan, masukin, kembalikan, restartin, rebootin, tutup, buka blokir, batasi, cabut, tendang, naikkan, turunkan,
  pasang, set ulang, tambahin, hapusin, ubahin, blok, diblokir saja
polite: >-
  please, pls, can you, could you, would you, will you, i want you to, i need you to, i want to, i need to, i'd like you
  to, go ahead and, just, now, kindly, then, let's, how do i, how can i, how to, quickly, would you mind, do you mind,
  hey, hi, ok so, plz, mind, i'd like to, we need to, we should, you should, need to, go ahead, do the needful, be so
  kind, ok, okay, alright, for me please, action, are you able to, is it possible to, can u, could u, will u | tolong,
  mohon, coba, bisa, bisakah, bisa tolong, silakan, dong, bagaimana cara, cara, dimohon, dimohon untuk, mohon untuk,
  harap, bantu

# Work for the other tools, and talk that needs none.
other-tool: >-
  skill, remember, forget, past session, we discussed, search the web, online documentation, url, shell, bash, script,
  my laptop, my computer, this machine, this computer, local file, the file, a file, directory, delegate, mcp, browser,
  execute, datasheet, release notes, last time we, we did last time, on the web, a folder, the folder, this folder, a
  command, the command, this cve, any cve, known cve | ingat, ingatlah, berkas, perintah, jalankan, skrip
explain: >-
  explain, what does, how does, difference between, stand for, meaning, define, best practice, in general, hello, hi,
  hey, thanks, thank you, who are you, what can you do, good morning | apa itu, jelaskan, apa arti, apa bedanya, halo,
  terima kasih, selamat pagi

# Words that carry nothing.
filler: >-
  tail, a, an, the, of, on, in, at, to, for, from, by, with, as, or, but, if, so, than, be, being, am, i, me, my, we,
  us, our, you, your, what, what's, whats, how, how's, show, tell, give, get, got, gets, see, seen, check, look,
  looking, looks, know, need, want, like, would, could, should, currently, current, right now, now, at the moment,
  still, yet, already, exactly, really, actually, about, around, across, all, every, everything, everyone, whole,
  entire, campus, network, here, one, some, something, someone, somebody, only, other, into, onto, out, over, between,
  through, toward, towards, via, use, uses, using, run, runs, running, ran, setting, set up, defined, exist, exists,
  learnt, learned, learn, learning, hold, holds, held, holding, having, carry, carries, carried, draw, draws, drawing,
  drawn, consume, consumes, consuming, consumption, deliver, delivering, supplying, belong, belongs, assigned, send,
  sends, report, showing, table, entry, entries, server, level, value, number, id, percent, percentage, amount, size,
  many, much, long, time, times, seem, seems, keep, go, goes, take, takes, point, points, pointing, there's, that's,
  managed, known, monitored, physical, ethernet, live on, lives, sit, again, very, quick, question, since, during,
  while, until, after, else, distinct, unique, getting, given, serve, serves, serving, provide, provides, reading,
  sensor, module, detail, details, info, information, able, allowed, permitted, going, going to, coming, flowing,
  pushing, passing, moving, recorded, available on, high, low, close, i'm, i've, i'd, we've, we're, you're, let, me
  know, remind, remind me, gimme, dump, read, read me, display, pull, pull up, grab, fetch, curious, wondering, wonder,
  wants, needs, asking, asks, ask, told, think, suspect, guess, believe, sure, confirm, verify, figure out, find out,
  work out, few, couple, bit, wise, ish, please tell, mate, cheers, right, presently, today's, moment, atm, rn, roughly,
  approx, approximately, exact, precise, actual, each other, own, local, target, destination, pointed, aimed, set, set
  to, doing, sitting in, contain, contains, include, includes, got any, anyway, though, because, whether, what'd,
  else's, stuff, thing, things, kind of, sort of, type of, used for, used by, used as, handed, offer, offers, advertise,
  advertises, headed, bound, picked up, juggling, deployed, present, onboard, on board, inside, within, signed in,
  logged in, up to, end, side, part, area, block, hall, wing, list of, overview, currently on, at present, at all, so
  far, as of, please note, checking, get me, state the, supply, down to, of the lot, of all, out of all, enough, hope, i
  hope, thx, thanks a lot, ty, u, ur, true, real, really true, taking, picked, pick up, giving, gave, gives, shipping,
  ship, ships, receives, associated, among, amongst, even, those of, morning, team, dear, boss, guys, folks, exactly
  which, private, at the time, such, very much, him, her, his, he's, she's, they're, it is, makes, put on, look like,
  repeating, repeat, repeats, sign of, signs of, evidence of, accept, accepts, allow from, allows, support, supports,
  started, start, begin, began, attach, with us, for me, for us, out there, pulling, pull in, brings, lot, first,
  ordering, helpdesk, auditor, auditors, security, colleague, manager, vendor wants, support ticket, mentions, mention,
  new, themselves, itself, standard, non-standard, unusual, middle, utc, wib, local time, source, range, abuse, notice,
  rma, order, master, authenticate, against, service, services, leave, fleet, estate, fire, fired, living, safe,
  facilities, lines, line, back, rest, rest of, stored, saved, listed, named as, supposedly, apparently, on shift, my
  shift, night shift, day shift, last shift, everywhere, anyplace, campuswide, these days, built on, piece of, under,
  may, might, consult, formed, settled, mere, steady, tho, af, tunnel, home to, riding, arriving, answers to, wording,
  elected, dialling, dialing, in charge, strong, vouch, follow, follows, take its, aside, glowing, lapse, via which,
  tell me, day, week, month, hour, minute, year, ended up, asked, must, always, blank, direct, directly, connection,
  frames, either, reconnected, support case, graph, single, chart | di, ke, dari, pada, untuk, dengan, oleh, yang, ini,
  atau, tapi, apa, bagaimana, gimana, saya, aku, kita, kami, anda, kamu, sekarang, saat ini, saat, masih, sudah, udah,
  sedang, lagi, saja, aja, semua, seluruh, kampus, jaringan, punya, memiliki, mempunyai, milik, pakai, memakai,
  menggunakan, menjalankan, berjalan, berada, terletak, terdapat, tampilkan, lihat, cek, periksa, tunjukkan, beri tahu,
  kasih tahu, ya, sih, nih, kah, dalam, antara, adalah, nomor, tabel, entri, persen, banyak, tercatat, terdaftar,
  dipelajari, diatur, sejak, selama, kali, buah, terdeteksi, sebagai, tinggi, rendah, dapat, mendapat, mengirim,
  dimiliki, hari, waktu, lama, belajar, menyimpan, informasi, info, berikan, beritahu, tanya, mau, ingin, pengen, perlu,
  butuh, tuh, deh, lho, gan, pak, bu, mas, kayak, seperti, mengarah ke, diarahkan, terpasang di, sih ya, kira-kira,
  sekitar, sebenarnya, terkini, buat apa, oleh siapa, mereka punya, berisi, ada di, tersebut adalah, keperluan, kan,
  dicek, minta, bang, kak, dong ya, banget, tadi itu, mulai, masuk ke, nya, apaan, org, sini, sekali, benar, bener,
  cuma, hanya, tinggal, doang, tahu, menjadi, ikut, sekampus, bgt, si, ditempatkan, modul, dibiarkan, muncul, kumpulan,
  ingin tahu, lain, lainnya, didapat, didapatkan
