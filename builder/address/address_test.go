package address

import (
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
)

// These tests open no connection: the rule is a function of an address.

func expect(t *testing.T, rule Rule, permitted bool, addresses string) {
	t.Helper()
	for text := range strings.FieldsSeq(addresses) {
		if err := rule.Permit(netip.MustParseAddr(text)); (err == nil) != permitted {
			t.Errorf("%s: got %v, want permitted = %t", text, err, permitted)
		}
	}
}

func TestOnlyPublicByDefault(t *testing.T) {
	expect(t, nil, true, `93.184.216.34 172.32.0.1 100.128.0.1 2606:2800::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822`)
	expect(t, nil, false, `127.0.0.1 127.8.8.8 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.7
		100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1
		::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1`)
	if Rule(nil).Permit(netip.Addr{}) == nil {
		t.Error("the zero address is permitted")
	}
}

func TestOperatorAllows(t *testing.T) {
	rule, err := Parse([]string{"10.1.0.0/16", " 127.0.0.2 ", "fd00::/64"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, rule, true, `10.1.200.3 ::ffff:10.1.0.1 127.0.0.2 fd00::5 93.184.216.34`)
	expect(t, rule, false, `10.2.0.1 127.0.0.1 fd01::5`)
	if _, err := Parse([]string{"intranet"}); err == nil || !strings.Contains(err.Error(), "10.1.0.0/16") {
		t.Errorf("a name gave %v", err)
	}
}

func TestEverySpellingOfAnAddressAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		n := random.Uint32()
		a, b, c, d := byte(n>>24), byte(n>>16), byte(n>>8), byte(n)
		plain := netip.AddrFrom4([4]byte{a, b, c, d})
		for _, spelling := range [][16]byte{plain.As16(), {0, 0x64, 0xff, 0x9b, 12: a, b, c, d}, {0x20, 2, a, b, c, d}} {
			expect(t, nil, Rule(nil).Permit(plain) == nil, netip.AddrFrom16(spelling).String())
		}
	}
}
