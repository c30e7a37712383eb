in.yaml

endpoints:
- {name: t.example.com, type: TXT, targets: [{strings: [a, b]}, plain]}
- {name: t.example.com, type: HTTPS, targets: ["1 . port=443 alpn=h2"]}
- {name: t.example.com, type: NAPTR, targets: ['1 1 u x "!a!b!" .']}
