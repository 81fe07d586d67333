# Code's sentences and words in Indonesian. What is not here stays in English, as most network terms do.
"Yes. ": "Ya. "
"No. ": "Tidak. "
" and {number} more": " dan {number} lainnya"
", a tie": ", sama"
" {things} gave no such value.": " {things} tidak memberi nilai itu."
" The latest": " Yang terbaru"
"on {devices}": "di {devices}"
"at the {site} site": "di lokasi {site}"
"on the {kinds} devices": "pada perangkat {kinds}"
"in the network": "di jaringan"
"at {time}": "pada {time}"
"from {since} to {until}": "dari {since} sampai {until}"
"all {number} devices": "semua {number} perangkat"
"the other {number} devices": "{number} perangkat lainnya"
"not {kind}": "tidak {kind}"
"for port {port}": "untuk port {port}"
"for {subject}": "untuk {subject}"
"other than {subject}": "selain {subject}"
"between them": "di antara keduanya"
"in {network}": "di {network}"
"not in VLAN {vlans}": "yang tidak di VLAN {vlans}"
"in VLAN {vlans}": "di VLAN {vlans}"
"matching {word}": "yang cocok dengan {word}"
"not matching {word}": "yang tidak cocok dengan {word}"
"with {what}": "yang memiliki {what}"
"with {what} {limit}": "dengan {what} {limit}"
"unchanged for {limit}": "yang tidak berubah selama {limit}"
"that restarted": "yang dimulai ulang"
"{scope}, there are no {things}.": "{scope}, tidak ada {things}."
"{scope}, there are no {devices} without {things}.": "{scope}, tidak ada {devices} tanpa {things}."
"{devices} without {things}: {names}.": "{devices} tanpa {things}: {names}."
"{groups} with {things}: {names}.": "{groups} yang memiliki {things}: {names}."
"{what} is {value} on {devices}.": "{what} di {devices} adalah {value}."
"{scope}, {what} averages {value} over {things}.": "{scope}, rata-rata {what} adalah {value} dari {things}."
"{scope}, {what} totals {value} over {things}.": "{scope}, jumlah {what} adalah {value} dari {things}."
"The newest {vendor} version is {version}, on {names}.": "Versi {vendor} yang terbaru adalah {version}, di {names}."
"The oldest {vendor} version is {version}, on {names}.": "Versi {vendor} yang tertua adalah {version}, di {names}."
"The most {things}": "Yang paling banyak {things}"
"The fewest {things}": "Yang paling sedikit {things}"
"The highest {what}": "Nilai {what} yang tertinggi"
"The lowest {what}": "Nilai {what} yang terendah"
"{host} is on {device} port {port}.": "{host} tersambung di {device} port {port}."
"{host} was not found on any device.": "{host} tidak ditemukan di perangkat mana pun."
"The gateway of {host} is {ip}, on {device}.": "Gateway untuk {host} adalah {ip}, di {device}."
"The path from {source} to {goal} is open: {hops}.": "Jalur dari {source} ke {goal} terbuka: {hops}."
"{head}, no {things} were seen.": "{head}, tidak ada {things} yang terlihat."
"until {time}": "sampai {time}"
? "Nothing is stored for that time, so this rests on the devices' logs, which may have wrapped."
: "Tidak ada data tersimpan untuk waktu itu, jadi ini diambil dari log perangkat, yang mungkin sudah tertimpa."
"nothing is stored of that {time}.": "tidak ada data tersimpan tentang itu {time}."
"Found {number} {subject}:": "Ditemukan {number} {subject}:"
"{number} may be to blame, {subject}:": "Ada {number} yang mungkin menjadi penyebab, {subject}:"
"{number} more: /check lists them.": "Ada {number} lagi: lihat /check."
"Unrelated: {number}. /check lists all.": "Tidak terkait: {number}. Lihat /check."
"No problem of that kind was found {subject}.": "Tidak ada masalah semacam itu {subject}."
? "The question names no host, device or site, so these may be unrelated. Name one to narrow it."
: "Pertanyaan tidak menyebut host, perangkat atau lokasi, jadi ini mungkin tidak terkait. Sebutkan salah satunya."
"on the way from {source} to {goal}": "di jalur dari {source} ke {goal}"
"on the way of {host}": "di jalur {host}"
"No problem was found {subject}.": "Tidak ada masalah yang ditemukan {subject}."
"No problem was found {subject}: the port and the path are fine.": "Tidak ada masalah {subject}: port dan jalurnya baik."
"There is no way to the internet: at {device}, {note}.": "Tidak ada jalur ke internet: di {device}, {note}."
"Look next at the hosts themselves.": "Selanjutnya periksa host itu sendiri."
"Changed just before": "Berubah sesaat sebelumnya"
"Next": "Langkah berikutnya"
? "I cannot make changes: Palapa only reads devices. Nothing was changed."
: "Saya tidak bisa melakukan perubahan: Palapa hanya membaca perangkat. Tidak ada yang diubah."
"To do it yourself, review and type on {device}:": "Untuk melakukannya sendiri, periksa lalu ketik di {device}:"
? "I cannot tell you that: Palapa masks passwords and keys, and never shows them."
: "Saya tidak bisa memberi tahu: Palapa menyamarkan kata sandi dan kunci, dan tidak pernah menampilkannya."
"I could not find out: {reason}": "Saya tidak dapat mengetahuinya: {reason}"
"I could not find out: the devices do not tell that.": "Saya tidak dapat mengetahuinya: perangkat tidak menyimpan informasi itu."
? "I could not find out: no reading bears the model's answer out, so it is not shown."
: "Saya tidak dapat mengetahuinya: jawaban model tidak didukung data dari perangkat, jadi tidak ditampilkan."
"I could not find out: no device gives {what}.": "Saya tidak dapat mengetahuinya: tidak ada perangkat yang memberi {what}."
? "I could not find out: I do not read the timers of {things}. /grep searches the stored configs."
: "Saya tidak dapat mengetahuinya: saya tidak membaca pewaktu {things}. /grep mencari di konfigurasi yang tersimpan."
"I could not find out: {name} gives no {what}.": "Saya tidak dapat mengetahuinya: {name} tidak memberi {what}."
? "I could not find out: there is no {name} in the inventory. Did you mean {names}?"
: "Saya tidak dapat mengetahuinya: tidak ada {name} di inventaris. Apakah maksud Anda {names}?"
"There is no {name} device in the inventory.": "Tidak ada perangkat {name} di inventaris."
"There is no {typed}, so this is about {meant}.": "Tidak ada {typed}, jadi ini tentang {meant}."
"This may not be what you asked: I did not understand {words}.": "Ini mungkin bukan yang Anda tanyakan: saya tidak memahami {words}."
"Not read, and so left out: {devices}.": "Tidak terbaca, jadi tidak dihitung: {devices}."
"Read {age} ago.": "Dibaca {age} yang lalu."
? "I could not find out: Palapa reads how things are, and does not try failures out."
: "Saya tidak dapat mengetahuinya: Palapa membaca keadaan sekarang, dan tidak menyimulasikan kegagalan."
"I could not find out who: the device does not say.": "Saya tidak dapat mengetahui siapa: perangkat tidak mencatatnya."
"First seen {time}.": "Pertama terlihat {time}."
"on the way to the internet": "di jalur ke internet"
"No other problem was found {subject}.": "Tidak ada masalah lain {subject}."
"There is no port {port} {scope}.": "Tidak ada port {port} {scope}."
"{host} is online at {device} ({details}).": "{host} sedang tersambung di {device} ({details})."
"{host} is not online now.": "{host} sedang tidak tersambung."
"Now": "Sekarang"
"The output is above.": "Keluarannya ada di atas."

# Words.
active: aktif
address: alamat
against: dibanding
at: pada
camera: kamera
config line: baris konfigurasi
config change: perubahan konfigurasi
day: hari
description: deskripsi
device: perangkat
disabled: nonaktif
down: mati
enabled: aktif
"off": nonaktif
event: kejadian
fan: kipas
other finding: temuan lain
free: kosong
hour: jam
in: masuk
in use: terisi
load: beban
log line: baris log
memory: memori
minute: menit
name: nama
neighbor: tetangga
neighbour: tetangga
or: atau
out: keluar
phone: telepon
problem: masalah
receive power: daya terima
transmit power: daya kirim
route: rute
signal: sinyal
service: layanan
Wi-Fi client: klien Wi-Fi
OSPF neighbour: tetangga OSPF
LAG member: anggota LAG
stack member: anggota stack
power supply: catu daya
MAC address: alamat MAC
expires in: berakhir dalam
second: detik
serial: nomor seri
site: lokasi
size: kapasitas
speed: kecepatan
subscriber: pelanggan
temperature: suhu
that figure: angka itu
traffic: trafik
used: terpakai
version: versi
the NTP server: server NTP
the DNS server: server DNS
the syslog server: server syslog
the SNMP host: host SNMP
the RADIUS server: server RADIUS
the TACACS+ server: server TACACS+
the local user: pengguna lokal
time zone: zona waktu
PoE draw: daya PoE
PoE budget: kapasitas PoE
PoE left: sisa PoE

# The kind of a finding, by its check.
check address-mismatch: alamat di kedua ujung tidak cocok
check bgp-down: sesi BGP terputus
check bgp-mismatch: pengaturan BGP tidak cocok
check bgp-shut: sesi BGP dimatikan
check cpu: beban CPU tinggi
check daemon-down: proses routing berhenti
check dhcp-pool-full: pool DHCP hampir habis
check duplex-mismatch: duplex tidak cocok
check duplicate-ip: alamat IP ganda
check err-disabled: port dimatikan karena kesalahan
check errors: banyak paket rusak
check fan: kipas rusak
check flapping: link naik turun
check forwarding-off: router tidak meneruskan paket
check lag-member-down: satu anggota LAG mati
check loop: ada loop
check memory: memori hampir habis
check mtu-mismatch: MTU tidak cocok
check no-default-route: tidak ada rute default
check ospf-mismatch: pengaturan OSPF tidak cocok
check ospf-not-full: tetangga OSPF belum terbentuk
check poe-budget: daya PoE hampir habis
check poe-fault: gangguan PoE
check power-supply: catu daya rusak
check reboot: perangkat baru dimulai ulang
check saturation: link penuh
check speed-mismatch: kecepatan tidak cocok
check temperature: suhu terlalu tinggi
check trunk-mismatch: trunk tidak cocok
check unreachable: perangkat tidak menjawab
check uplink-down: uplink mati
check vlan-missing: VLAN tidak ada di trunk
check weak-optic: sinyal optik lemah
