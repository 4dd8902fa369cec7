package domain

import "regexp"

var (
	cookieWords  = regexp.MustCompile(`(?i)cookie|traceurs|çerez|evästee|ciastecz|куки|クッキー|쿠키`)
	declineWords = regexp.MustCompile(`(?i)^(` +
		`(i )?(reject|decline|deny|refuse|disagree)( (all|optional|additional|non-essential))?( cookies)?|` +
		`((accept|allow|use) )?(only )?(strictly )?(necessary|essential|required)( cookies)?( only)?|continue without (accepting|agreeing)|` +
		`(alle )?ablehnen|nur (notwendige|erforderliche)( cookies)?|(tout )?refuser|continuer sans accepter|` +
		`rechazar( tod[oa]s?)?|rifiuta( tutt[oi])?|rejeitar( tod[oa]s)?|(alles )?weigeren|` +
		`no( thanks| thank you)?|do not (accept|agree|consent)|nein( danke)?|non merci|solo (las )?necesarias|solo necessari|recusar( tod[oa]s)?|` +
		`odrzuć( wszystkie)?|odmítnout( vše)?|avvisa( alla)?|afvis( alle)?|avslå( alle)?|hylkää( kaikki)?|(tümünü )?reddet|отклонить( все)?|(すべて)?拒否(する)?|(全部)?拒绝|(모두 )?거부)$`)
)

// AboutCookies reports whether a text names cookies. "Consent" or "tracking" is not
// enough: a record can have those beside a Reject button, and pressing that is a write.
func AboutCookies(text string) bool { return cookieWords.MatchString(text) }

// Declines reports whether a button of such a banner agrees to nothing optional.
func Declines(text string) bool { return declineWords.MatchString(text) }
