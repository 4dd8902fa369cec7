// Package address decides which network addresses a shared builder may reach,
// so that a caller cannot use it to look inside the operator's network.
package address

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// Rule permits public addresses, and others only inside its prefixes.
type Rule []netip.Prefix

// Parse reads addresses and CIDR ranges.
func Parse(allowed []string) (Rule, error) {
	var rule Rule
	for _, text := range allowed {
		text = strings.TrimSpace(text)
		prefix, err := netip.ParsePrefix(text)
		if single, notSingle := netip.ParseAddr(text); notSingle == nil {
			prefix, err = single.Unmap().Prefix(single.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%q is not an address or a range; write it as 10.1.2.3 or 10.1.0.0/16", text)
		}
		rule = append(rule, prefix)
	}
	return rule, nil
}

// Permit is a domain.Network.Permit: it is asked just before each connection.
func (r Rule) Permit(address netip.Addr) error {
	address = carried(address.WithZone("").Unmap())
	if public(address) || within(r, address) {
		return nil
	}
	// The address is left out, as it would tell a caller what inner names resolve to.
	return domain.Errorf(domain.Blocked,
		"this builder does not connect to private, loopback or link-local addresses; its operator can allow one with --allow-network")
}

var (
	// special holds the ranges that netip counts as global, and that are not.
	special = prefixes(
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
		"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "3fff::/20",
		"168.63.129.16/32", // a cloud platform's address for its own host
	)
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour  = netip.MustParsePrefix("2002::/16")
)

func public(address netip.Addr) bool {
	return address.IsGlobalUnicast() && !address.IsPrivate() && !within(special, address) &&
		(address.Is4() || globalIPv6.Contains(address))
}

// carried gives the IPv4 address that a translating IPv6 address leads to.
func carried(address netip.Addr) netip.Addr {
	switch bytes := address.As16(); {
	case nat64.Contains(address):
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(address):
		return netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	return address
}

func within(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

func prefixes(texts ...string) []netip.Prefix {
	parsed := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		parsed[i] = netip.MustParsePrefix(text)
	}
	return parsed
}
