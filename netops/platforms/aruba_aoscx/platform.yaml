title: Aruba AOS-CX
aliases: [aruba, aoscx, arubacx]
label: cx
called: 'aruba|aos-?cx'
announces: 'aos-cx|(?:aruba|hpe anw) .{0,60}\b[a-z]{2}\.10\.\d\d\.'
interfaces: [lag]
vendor: aruba
brands: [hp, hpe, hewlett]
models: ['((aos|aruba ?os) ?)?cx(?![a-z])', '(6[0-4]00|4100i|5420|8[1-4]\d\d|9300|10000)(?!\d)']
unread:
  an AOS-S switch: ['(aos|aruba ?os) ?s(witch)?\b|procurve', '(25[1-4]0|26[12]\d|281\d|29[1-3]\d|38[01]0|54(06|12))(?!\d)', 'j\d{4}[a-z]']
  an Instant On or Comware device: ['instant on|office ?connect|comware|flex ?(network|fabric)', '1[89][2-6]0(?!\d)']
  an access point: ['[ir]?ap ?\d|instant']
  a wireless controller: ['mobility|aruba ?os(?! ?cx)', '(7[02][0-4]\d|9004|9012|9240)(?!\d)']
  a server: [clearpass|proliant]
