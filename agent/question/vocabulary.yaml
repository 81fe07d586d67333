# Each concept, with the phrases that stand for it: English before the bar, Indonesian after it.
# The longest phrase wins, and a phrase may stand for several concepts. Plurals in -s, and -nya and -kah, need no entry.

# What is wanted.
count: >-
  how many, number of, count, counts, tally, tally up, headcount, figure for, how large is, how big is, size of, no. of
  | berapa banyak, berapa jumlah, ada berapa, jumlah, banyaknya, berapa buah, hitung
how-much: how much | berapa, seberapa, seberapa besar
which: which, list, name the, what are | mana, yang mana, apa saja, mana saja, daftar, sebutkan, siapa saja
whether: is, are, was, were, does, do, did, has, have, can | apakah, apa benar, bisakah, adakah
any: any, anything, is there, are there, anyone, anywhere | ada, adakah, apakah ada
total: >-
  total, sum, altogether, in all, combined, overall, together, add up, sum up, campus wide, campus-wide | keseluruhan,
  seluruhnya, semuanya, totalnya, jumlahkan
average: average, mean | rata-rata, rata rata
each: each, per, breakdown, broken down, compare, versus, vs | setiap, tiap, masing-masing, bandingkan
most: >-
  most, highest, biggest, largest, greatest, maximum, max, top, longest, heaviest, busiest, hottest, warmest, fullest,
  fastest, strongest, emptiest, peak, peaked, worst, more, higher, longer, busier, hotter, fuller, closest, nearest,
  hardest, rank, ranking, sort, sorted, hog, hogging, leads, leading | paling, paling banyak, paling tinggi, paling
  besar, paling lama, paling sibuk, paling panas, paling penuh, paling padat, paling ramai, terbanyak, tertinggi,
  terbesar, terlama, tersibuk, terpanas, terpenuh, terpadat, teramai, tercepat, terkuat, terberat, puncak, maksimum,
  maksimal, terburuk, lebih banyak, lebih tinggi, lebih lama, urutkan, urutin, paling boros, terboros
least: >-
  least, lowest, fewest, smallest, minimum, shortest, weakest, quietest, coolest, coldest, slowest, dimmest, fewer,
  lower | paling sedikit, paling rendah, paling kecil, paling lemah, paling sepi, paling dingin, paling singkat, paling
  pendek, paling lambat, paling sebentar, tersedikit, terendah, terkecil, terlemah, tersingkat, terpendek, terdingin,
  terlambat
oldest: oldest, older, outdated, out of date | tertua, paling tua, paling usang, paling lawas
newest: >-
  newest, latest, newer, most recent, most recently, last, last time | terbaru, paling baru, terakhir, terakhir
  kali, paling akhir
not: >-
  not, no, don't, doesn't, isn't, aren't, hasn't, haven't, without, lack, lacking, missing, other than, except, never,
  non | tidak, belum, bukan, tanpa, tak, nggak, gak, ga, selain
differ: >-
  differ, different, differently, odd, odd one out, drift, inconsistent, same, mismatched | berbeda, beda, sama,
  menyimpang
same: same | sama
all: all, every, both | semua, seluruh, keduanya
common: common, popular, widespread | umum
share: >-
  percent, percentage, utilisation, utilization, utilised, utilized, saturated, closest, nearest | persen, utilisasi
between: between, to, toward, towards | antara, ke
where: >-
  where, located, locate, find, plugged, plugged in, plugged into, look up, lookup, hunt it down, hunt down, track down,
  track it down, track, whereabouts, where'd | di mana, dimana, cari, carikan, lokasi, letak, lacak, lacakin, temukan,
  cariin, posisi
who: who, whose, whom, who's | siapa, milik siapa
when: when, what time, since when, how long ago, last time | kapan, jam berapa, sejak kapan, pukul berapa
how-long: how long | berapa lama, sudah berapa lama
why: why, how come, cause, caused, causing, root cause, reason, because of | kenapa, mengapa, penyebab, sebab, gara-gara
and: >-
  and, what about, how about, same for, and for, and on, also | kalau, kalo, bagaimana dengan, gimana dengan, dan, lalu,
  terus
it: >-
  it, its, it's, that, this, there, they, them, their, those, these, that one, he, she | itu, tersebut, dia, di sana,
  disana, di situ, mereka
past: >-
  was, were, did, had, happened, used to, previously, earlier, before, been, history, ever | tadi, sebelumnya, pernah,
  riwayat, sempat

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
  acting up, playing up, struggling, fails, loop, broadcast storm, can't ping, high ping, jitter | tidak bisa, tak bisa,
  nggak bisa, gak bisa, ga bisa, tidak dapat, gagal, lambat, lemot, lelet, putus, putus-putus, terputus, tidak jalan,
  tidak berfungsi, tidak konek, tidak ada internet, tidak stabil, keluhan, mengeluh, ngadat, ngeluh, komplain, lemot
  parah, putus nyambung, tidak mau, gak mau, susah, sulit, tidak dapat ip, macet, hang, tidak merespons, tidak menjawab
trouble: >-
  problem, issue, wrong, fault, faulty, trouble, alarm, alert, finding, warning, worry, attention, concern, unhealthy,
  failing, affected, affecting, affect, degraded, critical, risk, stuck, dying, dodgy, limping, sick, unhappy, worried,
  page me, on fire, amiss, anomaly, weird, strange, fix first, misconfigured, mismatch | masalah, bermasalah, gangguan,
  kendala, salah, temuan, peringatan, terganggu, keanehan, error apa
fine: >-
  ok, okay, fine, healthy, health, alright, all right, good, normal, normally, working, work, works, properly, well,
  stable, happy, once-over, sanity check, health check, clean, behaving, in good shape, holding up, green, all well |
  baik, baik-baik, sehat, aman, lancar, berfungsi, kondisi, kesehatan, beres, oke, oke-oke, aman-aman
how-is: how is, how's, how are, hows | bagaimana, gimana, bagaimana keadaan
state: state, status | keadaan
reach: reach, reachable, ping, get to, talk to, access, communicate | menjangkau, mencapai, akses, mengakses, terjangkau
path: path, trace, traceroute, hop, way, go through, pass through, travel, traverse | jalur, lintasan, melewati, lewat
internet: >-
  internet, no internet, lost internet, website, web site, outside, isp, provider, wan, browse, youtube, google | situs,
  tidak ada internet

# Things.
device: >-
  device, box, boxes, gear, equipment, node, unit, inventory, network device, kit, dist, dists | perangkat, alat,
  peralatan, inventaris
switch: switch, switches | sakelar
router: router | ruter
site: site, building, location | gedung, lokasi, bangunan
role: role | peran
port: >-
  port, interface, link, socket, access port, trunk port, switch port, switchport, member, cable, uplink, int, intf,
  iface, jack | antarmuka, tautan, colokan, port access, port trunk, kabel
uplink: uplink, backbone, upstream, uplinked, parent, feed, feeds, fed
vlan: vlan, vlan id
mac: mac, mac address, mac addresses, mac table, hardware address, mac entries | alamat mac, tabel mac
learnt: learnt, learned, learn, learning | dipelajari, belajar
ip: ip, ip address, ip addresses, address, addresses, subnet, ipv4, ipv6, network address | alamat, alamat ip
host: >-
  host, client, endpoint, end device, computer, pc, laptop, people, tablet, station, machine, desktop, workstation |
  klien, komputer, orang
user: user, account, username, local user, login | pengguna, akun
printer: printer, print, printing | cetak, mencetak, ngeprint, pencetak
camera: camera, cctv | kamera
phone: phone, voip, handset, ip phone | telepon
access-point: access point, ap, wap | titik akses
wifi: wifi, wi-fi, wireless, wlan, ssid | nirkabel
subscriber: subscriber, pppoe, ppp, hotspot, customer | pelanggan
neighbor: >-
  upstream, uplinked, parent, downstream, feed, feeds, fed, neighbor, neighbour, lldp, cdp, adjacent, adjacency,
  adjacencies, other end, far end, peer, session, nbr, nbrs | tetangga, sesi
attached: >-
  connected, connect, attached, cabled, linked, plugged, plugged in, plugged into, behind, hang off, hangs off, lead,
  goes to, go to, facing, what is on, what's on, whats on, hanging off, hooked, hooked up, wired, patched, terminate,
  terminates, land, lands, sits on, lives on | terhubung, tersambung, terkoneksi, tercolok, dicolok, terpasang, menuju,
  nyambung, mengarah, nyolok, colok, dicolokkan, konek
route: route, routing, routing table, next hop, next-hop, default route, static route | rute, tabel routing, tabel rute
default: default, default route, default gateway, gateway of last resort | bawaan
gateway: gateway, default gateway, gateway of last resort | gerbang
redundancy: vrrp, hsrp, virtual ip
bgp: bgp, asn, as number, autonomous system, ebgp, ibgp, remote as
as-number: asn, as number, autonomous system, remote as, which as, what as | nomor as
prefix: prefix, prefixes | prefiks
ospf: ospf, ospf cost, router id, router-id
timer: timer, hello timer, hello interval, dead timer, dead timers, dead interval, hello and dead, ospf cost, area id
arp: arp, arp table, arp entries
dhcp: dhcp
pool: pool, scope
lease: lease, leased | sewa, disewakan
stp: stp, spanning tree, spanning-tree, rstp, root bridge, blocking, blocked, topology change
root: root, root bridge
lag: >-
  lag, lacp, bond, bonding, port-channel, port channel, portchannel, etherchannel, bundle, aggregation, link aggregation
stack: stack, stacked, stack member
filter: acl, access list, access-list, firewall, firewall rule, filter
log: log, logged, log line, log message, log entry, log entries, message | catatan, pesan
event: >-
  happen, happened, happening, event, timeline, went on, going on, occur, occurred, incident, handover, miss, missed,
  catch me up, catch up, went wrong, go wrong, recap, summary, summarise, summarize | terjadi, kejadian, peristiwa,
  insiden, ada apa, ringkasan, rangkuman
change: >-
  change, changed, modified, edited, edit, touched, altered, fiddled, messed, tweaked, reconfigured, commit,
  modification | berubah, perubahan, diubah, mengubah, diganti, mengganti, diedit, diutak-atik
config: >-
  config, configuration, running-config, running config, configured, configure | konfigurasi, dikonfigurasi, konfig,
  setelan, settingan
move: move, moved | pindah, berpindah, dipindah
flap: >-
  flap, flapped, flapping, bounced, went down, go down, gone down, come up, came up, come back, came back | naik turun

# What a device is.
version: >-
  version, firmware, software, os, release, image, operating system, code, fw, ios version, build | versi, perangkat
  lunak
model: model, hardware, kind, type, what kind, board, catalyst | tipe, jenis, perangkat keras
serial: serial, serial number, s/n, sn | nomor seri, seri, nomor serial
vendor: vendor, make, maker, manufacturer, brand, made, platform | merek, merk, pabrikan, buatan
uptime: >-
  uptime, up time, been up, been running, been on, been online, running for, up for, up since, without a reboot, since
  reboot, since boot | menyala, nyala, waktu aktif, hidup
restart: >-
  reboot, rebooted, restart, restarted, reload, reloaded, boot, booted, crash, crashed | direstart, di-restart, dimulai
  ulang, mulai ulang

# What is measured.
cpu: cpu, processor | prosesor
memory: memory, ram, mem | memori
temperature: >-
  temperature, temp, hot, hottest, hotter, warm, warmest, coolest, coldest, overheating, degree, thermal, celsius |
  suhu, panas, temperatur, terpanas, paling panas, paling dingin, terdingin
fan: fan | kipas
psu: power supply, power supplies, psu | catu daya
clock: clock | jam perangkat
poe: poe, power over ethernet, power, watt, wattage, powered, powering, inline power, juice | daya, listrik
budget: budget, capacity | kapasitas, anggaran
optic: >-
  optic, optical, sfp, transceiver, light level, light, dbm, fibre, fiber, optical power, rx power, tx power, receive
  power, transmit power, gbic, laser, rx level, attenuation | optik, redaman, daya optik, cahaya
signal: signal, rssi | sinyal
traffic: >-
  traffic, busy, busiest, busier, quietest, throughput, bandwidth, utilisation, utilization, utilised, utilized, load,
  loaded, rate, saturated, congested, bps, mbps, gbps, carrying, data, busy-ness, pushing, mbit, gbit, chatty, talker |
  trafik, lalu lintas, sibuk, tersibuk, paling sibuk, padat, terpadat, paling padat, ramai, teramai, paling ramai,
  paling sepi, beban, utilisasi, pemakaian bandwidth
crc: crc, fcs
errors: error, crc, fcs, collision | galat, eror, kesalahan
drops: drop, dropped, discard, discarded
speed: speed, fast, fastest, slowest, negotiated, negotiate | kecepatan, tercepat
duplex: duplex, full duplex, half duplex, full-duplex, half-duplex
mtu: mtu, jumbo
description: description, label, labelled, labeled, comment, described | deskripsi, keterangan
name: name, named, called, hostname | nama, bernama
inbound: inbound, incoming, rx, receive, received, receiving, download, input, rx power, receive power | masuk, diterima
outbound: outbound, outgoing, tx, transmit, sent, sending, upload, output, tx power, transmit power | keluar, dikirim

# States.
up: up, active, online, established, live, enabled, alive, full state, came up, come up | aktif, hidup, menyala, nyala
down: >-
  down, dead, offline, off, inactive, failed, bad, went down, go down, gone down, gone, lost, lose, loses | mati, rusak,
  nonaktif, tidak aktif
disabled: >-
  disabled, shutdown, shut down, shut, admin down, administratively down, admin-down, admin disabled, turned off,
  switched off, administratively disabled | dimatikan, dinonaktifkan
err-disabled: err-disabled, errdisabled, err disabled, error disabled, error-disabled, errdisable, err-disable
free: >-
  free, unused, spare, available, empty, emptiest, vacant, idle, left, remaining, remain, not in use, not used,
  unconnected, headroom, left over, leftover, open, unpatched, not connected, notconnect, unplugged | kosong, bebas,
  tersedia, tersisa, sisa, tidak terpakai, belum terpakai, tidak dipakai, belum dipakai, nganggur
used: >-
  in use, occupied, taken, usage, used, handed out, allocated, being used, in-use | terpakai, dipakai, digunakan,
  pemakaian, penggunaan, terisi, kepake
full: >-
  full, saturated, congested, maxed, maxed out, fullest, fuller, exhausted, exhaustion, running out, run out, running
  dry, run dry, nearly full, almost full, close to full, at capacity, overloaded | penuh, terpenuh, paling penuh, habis,
  hampir penuh, hampir habis
trunk: trunk, trunk port, trunking | port trunk
untagged: access port, access mode | port access
half: half, half duplex, half-duplex
blocking: blocking, blocked | diblokir

# Settings.
ntp: >-
  ntp, sntp, time server, time source, get its time, get their time, gets its time, sync, syncs, synchronise,
  synchronize | server waktu
dns: dns, name server, nameserver, resolver
syslog: >-
  syslog, log server, logging server, logging host, log host, remote logging, send logs, send its logs, send their logs,
  sends its logs, log to | server log
snmp: snmp, trap
aaa: aaa, radius, tacacs, tacacs+, authentication server
time-zone: time zone, what time zone, timezone | zona waktu
management: management, mgmt, manage | manajemen
remote-access: telnet, ssh, winbox, http, https, ftp, management access, management service

# What no device tells.
secret: password, passphrase, secret, pre-shared key, psk, community string, community, private key | kata sandi, sandi
fitted: installed, install, fitted, mounted, sits, sitting | memasang, dipasang
unknowable: >-
  warranty, price, cost, pay, paid, bought, buy, purchase, purchased, invoice, bill, contract, licence cost, owner,
  owns, rack, shelf, floor, colour, color, weather, phone number, email, e-mail, will, tomorrow, next week, next month,
  next year, predict, forecast, end of life, end-of-life, end of support, browsing, visited, visiting, watching, salary,
  on call, on-call, responsible, technician, ups, battery, generator, humidity, electricity, aircon, air conditioning,
  spend, spent, budget for, vendor contact, sales, engineer, predecessor, staff member, cupboard, drawer, toner, door,
  key to, decided, chose, approved, lunch menu, favourite, favorite | garansi, harga, biaya, dibeli, membeli, beli,
  kontrak, tagihan, pemilik, rak, lantai, warna, cuaca, nomor telepon, nomor hp, besok, minggu depan, bulan depan, tahun
  depan, akan, prediksi, teknisi, penanggung jawab, piket, lemari, kunci ruang

# Orders, which count only where a sentence starts.
order: >-
  reboot, restart, reload, shut, shutdown, shut down, disable, enable, re-enable, reenable, turn, set, change,
  configure, reconfigure, add, create, remove, delete, clear, reset, move, put, assign, block, unblock, upgrade, update,
  rename, save, write, erase, wipe, bounce, power-cycle, power cycle, cycle, kick, disconnect, fix, apply, bring, make,
  point, raise, increase, allow, install, replace, drop, take down, switch off, switch on, give port, flush, no shut, no
  shutdown, ban, limit, extend, roll back, roll it back, rollback, revert, undo, tag, untag, push, provision, we need a,
  get rid of, kill, unshut, swap, commit | matikan, nyalakan, hidupkan, aktifkan, nonaktifkan, ubah, ganti, atur, setel,
  tambah, tambahkan, hapus, buat, buatkan, pindahkan, blokir, perbarui, simpan, perbaiki, mulai ulang, putuskan,
  konfigurasikan, mematikan, menghapus, menambahkan, matiin, nyalain, hidupin, aktifin, gantiin, pindahin, memindahkan,
  mengaktifkan, menonaktifkan, menyalakan, mengubah, mengganti, membuat, bikin, bikinin, masukkan, masukin, kembalikan
polite: >-
  please, pls, can you, could you, would you, will you, i want you to, i need you to, i want to, i need to, i'd like you
  to, go ahead and, just, now, kindly, then, let's, how do i, how can i, how to, quickly, would you mind, do you mind,
  hey, hi, ok so, plz, mind, i'd like to, we need to, we should, you should, need to | tolong, mohon, coba, bisa,
  bisakah, bisa tolong, silakan, dong, bagaimana cara, cara, dimohon, dimohon untuk, mohon untuk, harap, bantu

# Work for the other tools, and talk that needs none.
other-tool: >-
  skill, remember, forget, past session, we discussed, web, search the web, online documentation, url, shell, bash,
  script, my laptop, my computer, this machine, this computer, local file, the file, a file, folder, directory,
  delegate, mcp, browser, command, execute, datasheet, cve, release notes, last time we, we did last time | ingat,
  ingatlah, berkas, perintah, jalankan, skrip
explain: >-
  explain, what does, how does, difference between, stand for, meaning, define, best practice, in general, hello, hi,
  hey, thanks, thank you, who are you, what can you do, good morning | apa itu, jelaskan, apa arti, apa bedanya, halo,
  terima kasih, selamat pagi

# Words that carry nothing.
filler: >-
  tail, wich, a, an, the, of, on, in, at, to, for, from, by, with, as, or, but, if, so, than, be, being, am, i, me, my, we, us, our,
  you, your, what, what's, whats, how, how's, show, tell, give, get, got, gets, see, sees, seen, check, look, looking,
  looks, know, need, want, like, would, could, should, currently, current, right now, now, at the moment, still, yet,
  already, exactly, really, actually, about, around, across, all, every, everything, everyone, whole, entire, campus,
  network, here, one, ones, some, something, someone, somebody, only, other, into, onto, out, over, between, through,
  toward, towards, via, use, uses, using, run, runs, running, ran, setting, set up, defined, exist, exists, learnt,
  learned, learn, learning, hold, holds, held, holding, having, carry, carries, carried, draw, draws, drawing, drawn,
  consume, consumes, consuming, consumption, deliver, delivering, supplying, belong, belongs, assigned, send, sends,
  report, reports, reporting, reported, showing, table, entry, entries, server, level, value, number, id, percent,
  percentage, amount, size, many, much, long, time, times, say, says, said, seem, seems, keep, keeps, go, goes, take,
  takes, point, points, pointing, there's, that's, managed, known, monitored, physical, ethernet, live on, lives, sit,
  again, too, very, quick, question, since, during, while, until, after, else, distinct, unique, getting, given, serve,
  serves, serving, provide, provides, reading, sensor, module, detail, details, info, information, able, allowed,
  permitted, going, going to, coming, flowing, pushing, passing, moving, recorded, seeing, available on, high, low,
  close, i'm, i've, i'd, we've, we're, you're, let, me know, remind, remind me, gimme, dump, read, read me, display,
  pull, pull up, grab, fetch, curious, wondering, wonder, wants, needs, asking, asks, ask, told, think, suspect, guess,
  believe, sure, confirm, verify, figure out, find out, work out, few, couple, bit, wise, ish, please tell, mate,
  cheers, right, presently, today's, moment, atm, rn, roughly, approx, approximately, exact, precise, actual, each
  other, own, local, target, destination, pointed, aimed, set, set to, doing, sitting in, make up, made of, consist,
  contain, contains, include, includes, got any, anyway, though, because, whether, what'd, also, else's, stuff, thing,
  things, kind of, sort of, type of, used for, used by, used as, handed, offer, offers, advertise, advertises, headed,
  bound, picked up, juggling, deployed, present, onboard, on board, inside, within, signed in, logged in, up to, end,
  side, part, area, block, hall, wing, list of, overview, currently on, at present, at all, so far, as of, please note |
  di, ke, dari, pada, untuk, dengan, oleh, yang, ini, atau, tapi, apa, bagaimana, gimana, saya, aku, kita, kami, anda,
  kamu, sekarang, saat ini, saat, masih, sudah, udah, sedang, lagi, saja, aja, semua, seluruh, kampus, jaringan, punya,
  memiliki, mempunyai, milik, pakai, memakai, menggunakan, menjalankan, berjalan, berada, terletak, terdapat, tampilkan,
  lihat, cek, periksa, tunjukkan, beri tahu, kasih tahu, ya, sih, nih, kah, dalam, antara, adalah, nomor, tabel, entri,
  persen, banyak, tercatat, terdaftar, dipelajari, diatur, sejak, selama, juga, kali, buah, terdeteksi, sebagai, tinggi,
  rendah, dapat, mendapat, mengirim, dimiliki, hari, waktu, lama, belajar, menyimpan, informasi, info, berikan,
  beritahu, tanya, mau, ingin, pengen, perlu, butuh, tuh, deh, kok, lho, gan, min, pak, bu, mas, kayak, seperti,
  mengarah ke, diarahkan, terpasang di, sih ya, kira-kira, sekitar, sebenarnya, terkini, buat apa, oleh siapa, mereka
  punya, berisi, ada di, tersebut adalah, keperluan
