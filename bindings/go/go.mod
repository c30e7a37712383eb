module clouddns

go 1.23
