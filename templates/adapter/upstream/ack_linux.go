package upstream

import (
	"net"
	"syscall"
)

// acknowledgeAtOnce turns off delayed acknowledgements. A server that writes
// headers and body apart, with Nagle's algorithm on, would otherwise stall each
// reply on a reused connection for 40 ms.
func acknowledgeAtOnce(conn net.Conn) net.Conn {
	if tcp, ok := conn.(*net.TCPConn); ok {
		if raw, err := tcp.SyscallConn(); err == nil {
			return quickConn{conn, raw}
		}
	}
	return conn
}

type quickConn struct {
	net.Conn
	raw syscall.RawConn
}

// Write sets the option after each request, because sending clears it. Failing
// to set it costs only time.
func (c quickConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	_ = c.raw.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1)
	})
	return n, err
}
