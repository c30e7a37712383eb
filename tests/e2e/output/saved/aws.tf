# Written by `clouddns terraform` for the owner me. Do not edit.

resource "aws_route53_zone" "corp_example_private_hnuoklkpz2hl" {
  name    = "corp.example"
  comment = "Managed by Terraform for clouddns owner me"

  vpc {
    vpc_id = aws_vpc.main.id
  }
}

resource "aws_route53_record" "star_corp_example_grjyppbvpnid" {
  zone_id = aws_route53_zone.corp_example_private_hnuoklkpz2hl.zone_id
  name    = "*.corp.example"
  type    = "A"

  alias {
    name                   = aws_lb.api.dns_name
    zone_id                = aws_lb.api.zone_id
    evaluate_target_health = true
  }
}

data "aws_route53_zone" "example_com_ntvywywdzeur" {
  zone_id = "Z000000000001"
}

resource "aws_route53_record" "_1_example_com_aaaa_blue_1_tt5kgjtvk3hv" {
  zone_id        = data.aws_route53_zone.example_com_ntvywywdzeur.zone_id
  name           = "1.example.com"
  type           = "AAAA"
  ttl            = 300
  records        = ["2001:db8::1"]
  set_identifier = "Blue 1"

  weighted_routing_policy {
    weight = 9
  }
}

resource "aws_route53_zone" "new_example_5me744ma6zx3" {
  name    = "new.example"
  comment = "Managed by Terraform for clouddns owner me"
}

output "new_example_5me744ma6zx3_name_servers" {
  value = aws_route53_zone.new_example_5me744ma6zx3.name_servers
}
