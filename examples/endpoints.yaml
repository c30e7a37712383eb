endpoints:
  - {name: www.example.com, targets: [192.0.2.10, "2001:db8::10"], ttl: 60}
  - {name: docs.example.com, targets: [www.example.com]}
  - {name: example.com, type: TXT, targets: ["v=spf1 mx -all"]}
