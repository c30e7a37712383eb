sources += files(
  'encrypted_marker.c',
  'name_state.c',
  'name_writes.c',
  'registry.c',
  'registry_clouddns.c',
  'registry_external_dns.c',
  'registry_mate.c',
  'rrset_change.c',
  'txt_marker.c',
  'view.c',
)
