# Prometheus rules. The chart fills in the two words in capitals, which are the scrape's labels.
groups:
  - name: clouddns
    rules:
      - alert: ClouddnsDown
        expr: absent(clouddns_ready{namespace="NAMESPACE", job="RELEASE"})
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No replica reports metrics, so DNS may no longer follow the cluster.
          description: Look at "kubectl -n NAMESPACE describe pods".
      - alert: ClouddnsNotReady
        expr: >-
          max by (namespace, job) (clouddns_ready{namespace="NAMESPACE", job="RELEASE"}) == 0
          unless max by (namespace, job) (clouddns_failing_zones) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No replica can complete a cycle.
          description: The log names the credentials or the source that fail.
      - alert: ClouddnsZoneFailing
        expr: max by (namespace, job) (clouddns_failing_zones{namespace="NAMESPACE", job="RELEASE"}) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Zones that cannot be read or written: {{ $value }}."
          description: Look for "zone-failed" in the log. The other zones go on.
      - alert: ClouddnsMassDeleteHeld
        expr: max by (namespace, job) (clouddns_holds{namespace="NAMESPACE", job="RELEASE"}) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Zones in which a mass delete is held: {{ $value }}."
          description: >-
            "kubectl -n NAMESPACE exec deploy/RELEASE -- clouddns list" shows the held records. If
            they should go, run "clouddns apply --allow-mass-delete" in the same way. If not,
            restore the objects.
      - alert: ClouddnsOwnerClash
        expr: max by (namespace, job) (clouddns_problems{namespace="NAMESPACE", job="RELEASE", code="owner-clash"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Another cluster has written records with this owner id.
          description: Give each cluster its own id. "clouddns list" shows the clusters.
      - alert: ClouddnsNamesOutOfSync
        expr: max by (namespace, job) (clouddns_out_of_sync_seconds{namespace="NAMESPACE", job="RELEASE"}) > 900
        labels: {severity: warning}
        annotations:
          summary: A name has not been as wanted for {{ $value | humanizeDuration }}.
          description: The log and the object's Events name the problem.
      - alert: ClouddnsWriteQueueBacklog
        expr: max by (namespace, job) (clouddns_write_queue_depth{namespace="NAMESPACE", job="RELEASE"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The write queue has not been empty for 15 minutes.
          description: If clouddns_throttles_total rises, the provider limits the requests.
      - alert: ClouddnsSlowWrites
        expr: >-
          histogram_quantile(0.9, sum by (namespace, job, le)
          (rate(clouddns_change_to_write_seconds_bucket{namespace="NAMESPACE", job="RELEASE"}[10m]))) > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One change in ten takes more than a minute to be written.
          description: If clouddns_throttles_total rises, the provider limits the requests.
