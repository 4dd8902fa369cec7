package page

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

var (
	signOut = regexp.MustCompile(`\b(log|sign)[ _-]?(out|off)\b|\blogg?a? u[td]\b`)
	// exits sign out when they are all that is said, and farewells wherever they stand.
	exits     = newSet("sair salir esci quitter exit quit wyjdź wyjdz keluar cikis")
	farewells = strings.Split("abmelden,ausloggen,deconnexion,déconnexion,deconnecter,déconnecter,cerrar sesi,cerrar-sesi,cerrar_sesi,terminar sess,disconnetti,uitloggen,"+
		"wyloguj,kirjaudu ulos,odhlási,odhlasi,kijelentkez,deconect,odjav,çıkış,đăng xuất,αποσύνδεση,выйти,выход,вийти,退出,登出,注销,ログアウト,로그아웃,تسجيل الخروج,התנתק,ออกจากระบบ", ",")
	// destroying verbs take something away for good.
	destroying = newSet(`delete del remove destroy drop purge erase wipe trash untrash truncate flush revoke reset revert rollback uninstall kill
		löschen loeschen loschen entfernen supprimer effacer eliminar borrar excluir remover apagar elimina cancella rimuovi verwijderen verwijder usuń usun удалить 删除 刪除 削除 삭제`)
	// acting verbs are hardly ever the name of a page.
	acting = newSet(`toggle restore undo undelete approve unapprove reject enable disable activate deactivate subscribe unsubscribe unwatch unstar
		unfollow unlike unlock unpin unpublish unblock unban upvote downvote reopen cancel dismiss duplicate mark resend regenerate restart reboot shutdown
		impersonate increment decrement unarchive optimize repair rebuild reindex revalidate addtocart
		abonnieren abbestellen sperren entsperren merken markieren bedanken aktivieren deaktivieren freischalten freigeben genehmigen ablehnen stornieren
		wiederherstellen zurücksetzen umschalten archivieren veröffentlichen schließen schliessen verschieben leeren abstimmen
		abonner désabonner activer désactiver approuver rejeter verrouiller déverrouiller restaurer archiver marquer vider basculer
		suscribirse desuscribirse activar desactivar aprobar rechazar bloquear desbloquear restaurar archivar marcar votar vaciar
		ativar desativar aprovar rejeitar arquivar iscriviti disiscriviti attiva disattiva approva ripristina sblocca
		abonneren activeren deactiveren blokkeren goedkeuren markeren herstellen подписаться отписаться заблокировать восстановить отметить`)
	// twoFaced words act when they are all that a link says, or are done to a record.
	twoFaced = newSet(`archive close lock block ban publish star watch like follow vote pin complete done finish run execute start stop pause resume
		retry accept decline confirm clear clone copy move send sync spam hide join leave buy pay install upgrade switch set assign claim renew return favorite favourite bookmark flag`)
	baskets = newSet("cart basket bag wishlist favorites favourites bookmarks compare watchlist warenkorb merkliste wunschliste merkzettel panier carrito cesta carrinho carrello winkelwagen корзину")
	// A visitor has only one of each of ownLists, so a key after its name is a thing to put in it.
	ownLists = newSet("cart basket wishlist watchlist warenkorb merkliste panier carrito")
	adding   = newSet("add save put in hinzufügen legen ajouter añadir agregar adicionar aggiungi toevoegen в")
	// pageChoosers are the parameters by which one script chooses a page. They may also hold a title.
	pageChoosers = newSet("page p seite aktion pagina accion acao azione actie akcja")
	// marking matches an order to flag something, wherever its verb stands.
	marking = regexp.MustCompile(`(?i)\bsave for later\b|\bals? (un)?(gelesen|erledigt|gelezen)\b|\bcomme (non )?lus?\b|\bcomo (no )?(leído|lido)`)
	// consenting matches the address of an answer to a consent banner.
	consenting = regexp.MustCompile(`(?i)(consent|cookies?|gdpr)[/?=_-].*\b(accept|allow|agree|decline|deny|all|none|yes|no|true|false)\b|\b(accept|allow|decline|deny)[/_-]?(all[_-])?(cookies|consent)`)
	// dispatchers are the parameters by which one script chooses what to do.
	dispatchers = newSet("do action act a op cmd command task view mode tab route r module mod controller c option section screen func function method target")
	tokenName   = regexp.MustCompile(`(?i)csrf|xsrf|nonce|sectok|sesskey|authenticity|form_?key|verificationtoken|^_?token$|_token$`)
	pagingToken = regexp.MustCompile(`(?i)page|next|cursor|continu`)
	// runTogether matches an order with no break after its verb, as in "deleteuser".
	runTogether = regexp.MustCompile(`^(delete|remove|toggle|revert|destroy|approve|unapprove|disable|enable|trash)[a-z]{3,}$`)
	identifier  = regexp.MustCompile(`^(\d+|[0-9a-fA-F]{7,}|[0-9a-fA-F-]{36})$`)
)

// actRules each give one reason to think that a link changes something.
var actRules = []func(*Link) bool{
	func(l *Link) bool { return Acts(l.URL) },
	func(l *Link) bool { return l.Method != "" && l.Method != "GET" || l.Scripted },
	func(l *Link) bool { // it asks first
		for _, a := range l.node.Attr {
			if strings.Contains(a.Key, "confirm") || a.Key == "onclick" && strings.Contains(strings.ToLower(a.Val), "confirm") {
				return true
			}
		}
		return strings.Contains(strings.ToLower(attr(l.node, "class")), "confirm")
	},
	func(l *Link) bool { return len(l.Text) < 30 && Leaves(l.Text) },
	func(l *Link) bool { // only its icon says that it signs out
		icon, _ := iconOf(l.node)
		return len(icon) > 0 && Leaves(strings.Join(icon, " "))
	},
	func(l *Link) bool { return len(l.Text) < 40 && marking.MatchString(l.Text) },
	func(l *Link) bool { return len(l.Text) < 40 && closest(l.node, isBanner) != nil },
	func(l *Link) bool { // its text is a short command that ends in its verb
		words := Words(l.Text)
		if len(words) < 2 || len(words) > 3 {
			return false
		}
		last := words[len(words)-1]
		return strings.HasSuffix(last, "en") && (destroying[last] || acting[last])
	},
	func(l *Link) bool { // its text is a short command
		words := Words(l.Text)
		if len(words) == 0 || len(words) > 3 && !l.Button && words[0] != "mark" {
			return false
		}
		if words[0] == "mark" { // also a first name
			return newSet("as all read unread done complete").any(words)
		}
		return destroying[words[0]] || acting[words[0]] || len(words) == 2 && destroying[words[1]] || addsToBasket(words) ||
			twoFaced[words[0]] && (len(words) == 1 || l.Button)
	},
}

// isBanner leaves out a wrapper of the whole page that is only named after its banner.
func isBanner(n *html.Node) bool {
	return asksConsent(n) && first(n, tag("main", "h1", "nav")) == nil
}

func addsToBasket(words []string) bool { return adding.any(words) && baskets.any(words) }

// Acts reports whether merely requesting an address may change something.
func Acts(target *url.URL) bool {
	if words := Words(target.RequestURI()); slices.Contains(words, "add") && baskets.any(words) || consenting.MatchString(target.RequestURI()) {
		return true
	}
	segments := strings.Split(strings.Trim(target.Path, "/"), "/")
	query := target.Query()
	for i, segment := range segments {
		if commands(segment, 2) {
			return true
		}
		stem, _, _ := strings.Cut(strings.ToLower(segment), ".")
		last := i == len(segments)-1
		if (twoFaced[stem] || i == len(segments)-2 && ownLists[stem]) && (last && (i > 0 && identifier.MatchString(segments[i-1]) || query.Has("id")) ||
			!last && stem != "archive" && identifier.MatchString(segments[i+1])) {
			return true
		}
	}
	for name, values := range query {
		if IsToken(name) && values[0] != "" || commands(name, 2) || pageChoosers[strings.ToLower(name)] && IsCommand(values[0]) {
			return true
		}
		base, inner, _ := strings.Cut(name, "[")
		if Dispatches(base) && slices.ContainsFunc(append(values, inner), func(value string) bool {
			return commands(value, 6) || twoFaced[strings.ToLower(value)] || value == "save"
		}) {
			return true
		}
	}
	return false
}

// Refused reports whether an address must not be read: it looks as if it acts, or
// exploring saw that links to it do.
func Refused(site *domain.Site, target *url.URL) bool {
	return Acts(target) || slices.ContainsFunc(site.Acting, func(address string) bool { return Address(address).Covers(target) })
}

// Covers is Match for a guard. More parameters, and other spellings of the path, do not escape it.
func (a Address) Covers(target *url.URL) bool {
	own, query := a.split()
	named, _ := url.ParseQuery(query)
	given := target.Query()
	maps.DeleteFunc(given, func(name string, _ []string) bool { return !named.Has(name) })
	plain := &url.URL{Path: path.Clean("/" + strings.ToLower(target.Path)), RawQuery: given.Encode()}
	_, matches := Address(strings.ToLower(own) + "?" + query).Match(plain)
	return matches
}

// commands reports whether a part of an address, of at most so many words, is an order.
func commands(part string, most int) bool {
	stem, _, _ := strings.Cut(part, ".")
	words := Words(stem)
	return len(words) <= most+1 && Leaves(strings.Join(words, " ")) ||
		len(words) <= most && (destroying.any(words) || acting.any(words) || slices.ContainsFunc(words, runTogether.MatchString))
}

// IsCommand reports whether a value, put into an address, would turn it into an order.
func IsCommand(value string) bool {
	return commands(value, 1) && value == strings.ToLower(value) && !strings.Contains(value, ".")
}

// Destroys reports whether a label has a verb, in any known language, that takes something away.
func Destroys(text string) bool { return destroying.any(Words(text)) }

// Leaves reports whether a label or an address is for signing out.
func Leaves(text string) bool {
	text = strings.ToLower(text)
	return exits[text] || (strings.Contains(text, "log") || strings.Contains(text, "sign")) && signOut.MatchString(text) ||
		slices.ContainsFunc(farewells, func(farewell string) bool { return strings.Contains(text, farewell) })
}

// Dispatches reports whether a query parameter chooses what a script does.
func Dispatches(name string) bool { return dispatchers[strings.Trim(strings.ToLower(name), "_")] }

// IsToken reports whether a parameter's name is that of a CSRF token.
func IsToken(name string) bool { return tokenName.MatchString(name) && !pagingToken.MatchString(name) }

// IsIdentifier reports whether a value is a number, a hash or a UUID.
func IsIdentifier(value string) bool {
	return identifier.MatchString(value) && strings.ContainsAny(value, "0123456789")
}

var agreeing = newSet("yes ok confirm continue proceed ja oui sí si sim да commit")

// Confirms reports whether a button's text agrees to go ahead.
func Confirms(text string) bool {
	words := Words(text)
	return len(words) > 0 && (agreeing[words[0]] || destroying.any(words)) && words[0] != "no"
}
