//go:build !linux

package upstream

import "net"

// acknowledgeAtOnce has no socket option to set on this system.
func acknowledgeAtOnce(conn net.Conn) net.Conn { return conn }
