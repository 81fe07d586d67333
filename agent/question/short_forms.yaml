# Short forms as they are typed, with the word that is meant.
{aja: saja, blm: belum, brp: berapa, dapet: dapat, dgn: dengan, dimn: dimana, dmn: dimana, dr: dari, gk: tidak, gmn: bagaimana,
  jml: jumlah, kmrn: kemarin, knp: kenapa, lg: sedang, ngarah: mengarah, ngga: tidak, enggak: tidak, pake: pakai, sampe: sampai,
  sdh: sudah, semalem: semalam, skrg: sekarang, tdk: tidak, td: tadi, tlg: tolong, udh: sudah, utk: untuk, yg: yang, malem: malam,
  kmn: kemana, kemaren: kemarin, nite: night, yday: yesterday, pkts: packets, ppl: people, mins: minutes, hrs: hours, cfg: config,
  wich: which, wht: what, abt: about, sh: show, klo: kalau, tiks: mikrotik, tik: mikrotik}
