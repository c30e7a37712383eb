in.yaml

zones:
  - {name: corp.example, private: true, networks: [eu-west-1/vpc-1]}
endpoints:
  - &usual {name: www.example.com, targets: [192.0.2.1, "2001:db8::1"], ttl: 5m}
  - {<<: *usual, name: a.sub.example.com, visibility: public}
  - name: example.com
    type: txt
    targets: [no, "v=spf1 -all"]
  - {name: w.example.com, targets: 192.0.2.1, set_id: blue, routing: {weight: 9}, visibility: private}
  - {name: lb.example.com, targets: edge-1.eu-west-1.elb.amazonaws.com, visibility: public}
