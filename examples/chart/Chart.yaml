apiVersion: v2
name: clouddns
description: Syncs DNS records with a cluster's objects
version: 1.1.0
