package plan

import (
	"regexp"
	"slices"
	"strings"
)

// The vocabulary that naming and the risk rules share.
var (
	// queryVerbs ask a question, whatever the HTTP method.
	queryVerbs = setOf(`get list search find query lookup fetch retrieve read describe count browse show
		autocomplete suggest preview calculate estimate`)
	// lookingVerbs lead the name of a GET that only looks. On a POST they may
	// start something, as "export" and "verify" do.
	lookingVerbs = setOf(`check view download export compare validate verify inspect filter head has is exists
		return returns gets lists retrieves fetches checks shows searches finds`)

	destructiveVerbs = setOf(`delete del remove rm destroy erase purge wipe reset revoke terminate truncate drop
		flush clear prune uninstall deregister unregister deactivate kill shutdown discard expunge evict
		cancel ban empty trash rollback revert invalidate deprovision void`)
	moneyWords = setOf(`pay payment payments payout payouts refund refunds charge charges transfer transfers
		purchase purchases buy sell checkout withdraw withdrawal withdrawals deposit deposits donate topup`)

	// firmVerbs change something, and are hardly ever nouns in a name.
	firmVerbs = setOf(`create add insert append edit modify replace rename save submit send upload put upsert
		enable disable activate toggle approve reject accept decline dismiss assign unassign attach detach
		publish unpublish subscribe unsubscribe unfollow unstar unwatch unlock unblock unpin unlink unarchive unban
		unmute unset restart reboot reload reopen restore resend regenerate rotate execute shuffle suspend
		logout logoff signout signup pay buy sell withdraw donate increment decrement reindex
		initiate associate disassociate redeliver rerun unsuspend untag unshare uninvite authorize deauthorize
		delete del remove rm destroy erase purge wipe reset revoke terminate truncate flush prune uninstall
		deregister unregister deactivate kill shutdown discard expunge evict cancel invalidate deprovision revert`)
	// looseVerbs change something where they lead, but are often nouns:
	// "merge" acts in merge_branch, and not in get_merge_request.
	looseVerbs = setOf(`update set post patch write change move copy merge import sync start stop pause resume run
		trigger apply install deploy register invite follow star watch lock block pin mute archive close open mark
		generate refresh renew retry grant join leave vote like draw fork clone push confirm migrate upgrade
		complete finish launch void
		drop clear empty trash ban rollback refund charge transfer purchase checkout deposit`)

	conjunctions = setOf("and or then")
	// particles join a verb to make another, as in "log out".
	particles = setOf("out off up down")
)

func mutating(word string) bool { return firmVerbs[word] || looseVerbs[word] }

func looking(word string) bool { return queryVerbs[word] || lookingVerbs[word] }

func isVerb(word string) bool { return looking(word) || mutating(word) }

var (
	runTogether = regexp.MustCompile(`^(get|list|create|update|delete|remove)([a-z]{3,})$`)
	// notAnObject is what follows a verb in another word: "listings", "deletedat".
	notAnObject = regexp.MustCompile(`^(ing|en|ed|er|ter|away|able|rs$|d(at|by|on|after|before|since|date|time|items)$)`)
)

// splitVerb parts a leading verb from its object, as in "deleteuser".
func splitVerb(words []string) []string {
	if len(words) > 0 && len(words[0]) > 5 {
		if match := runTogether.FindStringSubmatch(words[0]); match != nil && !notAnObject.MatchString(match[2]) {
			return slices.Concat(match[1:], words[1:])
		}
	}
	return words
}

// riskWords are the Words of text, with each verb as one word of its own.
func riskWords(text string) []string {
	words := splitVerb(Words(text))
	for i := 0; i+1 < len(words); i++ {
		if particles[words[i+1]] && (firmVerbs[words[i]+words[i+1]] || moneyWords[words[i]+words[i+1]]) {
			words = slices.Replace(words, i, i+2, words[i]+words[i+1])
		}
	}
	return words
}

// actingWord finds the verb that makes a phrase an action, or gives "".
func actingWord(words []string) string {
	for i, word := range words {
		if firmVerbs[word] || looseVerbs[word] && (!slices.ContainsFunc(words[:i], looking) || conjunctions[words[i-1]]) {
			return word
		}
	}
	return ""
}

// Acts reports whether text, such as a name, a label or a path, has a mutating
// verb. A word that may be a noun does not count after a verb that only looks.
func Acts(text string) bool { return actingWord(riskWords(text)) != "" }

// leadVerb gives the first word of a summary in its plain form: "delete" for
// "Deletes a user".
func leadVerb(summary string) string {
	words := riskWords(summary[:min(len(summary), 40)])
	if len(words) == 0 || len(words) > 1 && words[1] == "of" {
		return ""
	}
	if plain := strings.TrimSuffix(words[0], "s"); firmVerbs[plain] {
		return plain
	}
	return words[0]
}
