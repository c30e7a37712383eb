apiVersion: v2
name: clouddns
description: Keeps DNS records in step with a cluster's objects
version: 1.1.0
