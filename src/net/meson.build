if features['aws'] or features['google'] or features['kubernetes'] or features['webhook']
  sources += files('call.c', 'http.c', 'http_pool.c', 'rate_limit.c', 'process.c', 'timestamp.c', 'transfer.c', 'url.c')
endif
if features['aws']
  sources += files('xml.c')
endif
if features['resolver']
  sources += files('authority.c', 'dns.c')
endif
if features['resolver'] or features['rfc2136']
  sources += files('dns_socket.c')
endif
