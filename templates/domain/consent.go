package domain

import "regexp"

var (
	consentWords = regexp.MustCompile(`(?i)cookie|consent|tracking|einwilligung|traceurs`)
	declineWords = regexp.MustCompile(`(?i)^(` +
		`(i )?(reject|decline|deny|refuse|disagree)( (all|optional|additional|non-essential))?( cookies)?|` +
		`((accept|allow|use) )?(only )?(strictly )?(necessary|essential|required)( cookies)?( only)?|continue without (accepting|agreeing)|` +
		`(alle )?ablehnen|nur (notwendige|erforderliche)( cookies)?|(tout )?refuser|continuer sans accepter|` +
		`rechazar( tod[oa]s?)?|rifiuta( tutt[oi])?|rejeitar( tod[oa]s)?|(alles )?weigeren)$`)
)

// AboutConsent reports whether a banner's text is about cookies or tracking.
func AboutConsent(text string) bool { return consentWords.MatchString(text) }

// Declines reports whether a button of such a banner agrees to nothing optional.
func Declines(text string) bool { return declineWords.MatchString(text) }
