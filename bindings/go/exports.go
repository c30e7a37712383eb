package clouddns

// #include <clouddns/clouddns.h>
import "C"

import "unsafe"

//export goClouddnsCallLog
func goClouddnsCallLog(_ unsafe.Pointer, level C.clouddns_level, message *C.char) {
	notify(func(l *loans) { l.call.log(Level(level), C.GoString(message)) })
}
