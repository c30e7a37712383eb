sources += files('alias_zones.c', 'basis.c', 'batching.c', 'decide.c', 'doubt.c', 'foresight.c',
  'guard.c', 'holding.c', 'marker.c', 'offer.c', 'ownership.c', 'place.c', 'plan.c', 'planner.c',
  'planning.c', 'registry_clouddns.c', 'registry_external_dns.c', 'registry_mate.c', 'render.c',
  'rivals.c', 'rules.c', 'sealed_marker.c', 'site.c', 'snapshot.c', 'txt_marker.c', 'unit.c')
