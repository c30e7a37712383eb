//go:build !cgo

package clouddns

// Go has no #error, so the name of this undefined variable is the message.
var _ = clouddns_needs_cgo__set_CGO_ENABLED_to_1_and_install_a_C_compiler
