provider: zonefile:dir=zones
owner: release
cluster-id: eu
domain: [example.com]
