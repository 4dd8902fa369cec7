// Command serve runs the sample site on a free loopback port, and prints its URL,
// user name and password on one line.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"

	"mcpgen/testdata/site"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s/ %s %s\n", listener.Addr(), site.Username, site.Password)
	log.Fatal(http.Serve(listener, site.New()))
}
