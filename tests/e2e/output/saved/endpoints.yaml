zones:
  - {name: new.example}
endpoints:
  - {name: www.example.com, targets: [192.0.2.2], ttl: 60}
  - {name: theirs.example.com, targets: [192.0.2.9]}
  - {name: new.example, type: TXT, targets: ['say "é"']}
