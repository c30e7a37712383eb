"""moto's server, with one fault corrected: on AWS, a zone that is created with a VPC is private,
also if the request does not say so. Terraform's requests do not."""

from moto.route53.responses import Route53
from moto.server import main

read_flag = Route53._get_bool_param


def read_flag_as_aws_does(self, name, *default):
    implied = name == "HostedZoneConfig.PrivateZone" and self._get_param("VPC.VPCId")
    return bool(implied) or read_flag(self, name, *default)


if __name__ == "__main__":
    Route53._get_bool_param = read_flag_as_aws_does
    main()
