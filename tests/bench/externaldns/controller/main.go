// This is external-dns itself: its own main function makes the same call.
package main

import "sigs.k8s.io/external-dns/controller"

func main() {
	controller.Execute()
}
