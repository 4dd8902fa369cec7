// Package words knows the words that sites use for their own parts, as opposed
// to those of their users' records.
package words

import (
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
)

// These words only ever vouch for a link. One that is missing costs a page, and
// never changes a site.
var (
	// viewing verbs show a page or a form.
	viewing = strings.Fields(`view show see read browse edit modify change manage configure preview inspect list search find compare explore
		more detail details info new create compose reply write rename next previous prev older newer back go visit display select annotate
		anzeigen ansehen zeigen bearbeiten ändern öffnen lesen weiterlesen mehr neu neue neuer neues erstellen anlegen suchen suche weiter zurück antworten verwalten
		voir afficher consulter lire modifier éditer détail détails nouveau nouvelle nouvel créer rechercher suivant précédent retour répondre gérer
		ver mostrar leer editar modificar detalle detalles nuevo nueva crear buscar siguiente anterior volver responder
		visualizar exibir detalhes alterar novo nova criar pesquisar próximo voltar
		vedi visualizza mostra leggi modifica dettagli dettaglio nuovo nuova crea cerca indietro scheda
		bekijk bekijken toon tonen lees bewerk bewerken wijzig wijzigen nieuw nieuwe zoeken volgende vorige terug
		visa vis se redigera rediger ändra endre detaljer ny nytt läs les læs näytä muokkaa uusi tiedot
		pokaż zobacz podgląd edytuj edycja szczegóły nowy nowa czytaj szukaj wróć zobrazit zobraziť upravit upraviť nový nová nové
		megtekintés részletek szerkesztés új vezi detalii editează nou göster görüntüle incele düzenle detay ayrıntılar yeni
		lihat ubah sunting rincian baru xem sửa προβολή επεξεργασία λεπτομέρειες νέο νέα
		просмотр посмотреть смотреть показать открыть подробнее читать редактировать изменить создать новый новая новое поиск далее назад
		переглянути редагувати детальніше створити عرض تعديل تفاصيل جديد הצג ערוך עריכה פרטים nowe`)  //nolint:misspell // it is Polish
	// viewingUnspaced does the same for scripts whose words are not set apart.
	viewingUnspaced = regexp.MustCompile(`詳細|詳しく|見る|編集|一覧|新規|履歴|検索|次へ|前へ|查看|详情|詳情|详细|编辑|編輯|修改|列表|新建|新增|历史|搜索|更多|下一|上一|보기|상세|수정|편집|목록|검색|다음|이전|รายละเอียด|แก้ไข`)
	// adding verbs lead to a form, unless they are done to a record.
	adding = strings.Fields("add insert hinzufügen ajouter añadir agregar adicionar aggiungi toevoegen dodaj přidat lägg lisää ekle tambah добавить")
	// places name a part of a site or of a record. So does any English plural.
	places = strings.Fields(`home index main start dashboard overview summary about help faq contact guide manual documentation wiki blog forum news
		history log changelog activity timeline feed calendar agenda schedule roadmap backlog board gantt chart graph map report statistics stats status progress
		profile account user member team staff people group owner author customer client contact company organization address access security
		setting preference configuration config option admin administration setup general advanced permission
		page post article topic thread message comment discussion talk item entry record product order invoice ticket issue task project event note document
		file folder directory source code tree blob blame plain text doc patch dictionary diff commit branch tag release revision version shortlog media gallery image photo attachment backlink
		category catalog catalogue library inventory stock content description specification structure schema data table database sql query output console
		inbox sent mail cart billing shipping payment time sitemap permalink parent child children related recent latest first last all my your our old open closed pull request and of by the`)
	// viewingIcons are the words in the names of icons that show a page or a form.
	viewingIcons = strings.Fields("eye view show edit pencil pen search zoom magnifier magnifying info detail details history list browse")
	// doings are plural, yet under such a name one address often makes or removes one.
	doings = strings.Fields("likes votes stars kudos thanks favorites favourites bookmarks follows subscriptions actions yes")
)

// IsPlace reports whether a word names a part of a site or of a record.
func IsPlace(word string) bool {
	return slices.Contains(places, word) ||
		len(word) > 3 && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") && !slices.Contains(doings, word)
}

// Of gives the words of a text, without its numbers.
func Of(text string) []string {
	return slices.DeleteFunc(page.Words(text), page.IsNumber)
}

// Views reports whether a label leads with a viewing verb, or ends in one as some languages have it.
func Views(label string) bool {
	words := Of(label)
	return len(words) > 0 && (slices.Contains(viewing, words[0]) || len(words) <= 3 && slices.Contains(viewing, words[len(words)-1]) && !isEnglish(words[len(words)-1])) ||
		viewingUnspaced.MatchString(label)
}

// isEnglish tells the viewing words of a language that puts its verbs first, so
// that "Mark read" and "Move back" do not pass.
func isEnglish(word string) bool {
	return word != "view" && word != "details" && slices.Index(viewing, word) < slices.Index(viewing, "anzeigen")
}

// Common reports whether a word is one that sites use for their own parts.
func Common(word string) bool {
	word = strings.ToLower(word)
	return slices.Contains(places, strings.TrimSuffix(word, "s")) || slices.Contains(places, word) || slices.Contains(viewing, word) || slices.Contains(adding, word)
}

// Peculiar reports whether a word could well be a name.
func Peculiar(word string) bool {
	return len(word) > 2 && !Common(word) && !page.IsNumber(word) && !slices.Contains(usual, strings.ToLower(word))
}

// IsViewing reports whether a word is a verb that shows a page or a form.
func IsViewing(word string) bool { return slices.Contains(viewing, word) }

// IsAdding reports whether a word is a verb for adding.
func IsAdding(word string) bool { return slices.Contains(adding, word) }

// IsViewingIcon reports whether a word of an icon's name says that it shows a page or a form.
func IsViewingIcon(word string) bool { return slices.Contains(viewingIcons, word) }

// Holds reports whether what follows a segment is often the name of a person or of a thing of theirs.
func Holds(segment string) bool {
	return segment == "u" || segment == "people" || strings.HasSuffix(segment, "s") && slices.Contains(named, strings.TrimSuffix(segment, "s"))
}

// NamesRecord reports whether a field or a parameter, by its own name, holds the name of a record.
func NamesRecord(name string) bool {
	words := slices.DeleteFunc(Of(name), func(word string) bool { return word == "id" || word == "to" || word == "by" || word == "exact" })
	return len(words) > 0 && slices.Contains(named, strings.TrimSuffix(words[len(words)-1], "s"))
}

var (
	// named are the things that users give names to.
	named = strings.Fields(`user username member profile author owner assignee assigned person employee contact customer client recipient manager reviewer
		org organization organisation company team group workspace project repo repository board folder mailbox tag label category milestone name title slug email`)
	// usual are the other words that the address of a section often has.
	usual = strings.Fields(`archived active inactive pending deleted starred public private shared mine import export invite register signup online
		true false yes none any default password privacy policy terms service use for with from not`)
)
