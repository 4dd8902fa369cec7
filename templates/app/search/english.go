package search

// filler words say nothing about which tool is meant.
const filler = `a an the of for to in on at by with from into onto as and or but if so than then that this these
those it its is are was were be been being am do does did have has had having i me my mine we us our you your
he she him his her they them their there here what which who whom whose when where why how can could would should
will shall may might must please s t d ll ve any some all each every about up out off not no yet just also only
given specific specified single one existing someone something somebody many much via using want need`

// preamble words come before a request's verb.
const preamble = `please can could would you i we want need d to let s help just now`

// definite words point at a thing that exists.
const definite = `the this that these those my our it`

// determiners open the object of a verb.
const determiners = definite + ` a an someone something`

// particles may stand apart from the verb that they belong to.
const particles = `on off up down out back away`

// beforeValues words introduce what is searched for, or what a thing is to be called.
const beforeValues = `about named called`

// undoing is the prefix that reverses a verb.
const undoing = "un"

// alsoNouns are the stems of generic verbs that name a thing later in a request.
const alsoNouns = `list post chang patch view return set show`

// genericVerbs are in the titles of many tools, and name no topic.
const genericVerbs = `get, list, retrieve, fetch, return, show, view, read, create, add, new, make, post, put, patch,
update, edit, modify, change, set, delete, remove, detail, information, object, id`

// verbs open a request or a tool's title, and say what kind of thing it does.
var verbs = map[action]string{
	reads: `get, list, retrieve, fetch, return, show, view, read, see, find, search, look, look up, lookup, display,
		browse, check, download, export, count, query, describe, inspect, print, tell, give me, pull up, preview,
		compare, was, were, what, which, who, when, where, why, how, is, are, does, do, did, has, have, any`,
	creates: `create, add, new, make, open, file, post, put, submit, register, start, begin, launch, spin up, set up,
		setup, provision, generate, insert, upload, write, send, invite, schedule, book, place, issue, raise, leave,
		take, save, publish, share, import, record, log, copy, clone, duplicate, trigger, run, attach, assign, set,
		give, ask, request, store, subscribe, reply, enable, turn on, draft, compose, grant, kick off, sign up, back up`,
	changes: `update, edit, modify, change, set, put, patch, rename, replace, move, adjust, configure, fix, correct,
		mark, close, reopen, resolve, complete, finish, enable, disable, turn on, turn off, switch, toggle, upgrade,
		downgrade, resize, scale, increase, decrease, extend, reset, assign, reassign, attach, archive, restore,
		pause, resume, stop, shut down, cancel, approve, reject, accept, reschedule, postpone, merge, lock, unlock, transfer,
		switch on, switch off, get back, bring back, sign off, dismiss, reply`,
	removes: `delete, remove, destroy, drop, erase, purge, clear, wipe, get rid, tear down, take down, take off, take out, take away, take back, withdraw, retract, undo,
		throw away, discard, trash, cancel, revoke, terminate, kill, kick, detach, unassign, unsubscribe, unfollow,
		unlink, uninstall, disable, turn off, stop, empty, flush, forget`,
}

// abbreviations are spelled out in tools and in requests alike.
const abbreviations = `
repo: repository
org, organisation: organization
pr, prs: pull request
mr, mrs: merge request
db, dbs: database
k8s: kubernetes
config, cfg, conf: configuration
env: environment
var: variable
info: information
msg: message
img, pic: image
doc: document
dir: directory
cert: certificate
app: application
admin: administrator
stat: statistics
promo: promotion
acct: account
addr: address
txn, tx: transaction
pwd, passwd: password
pkg: package
ref: reference
spec: specification
sync: synchronize
lb: load balancer
qty: quantity
dm, dms: direct message
catalogue: catalog
favourite, fav: favorite
colour: color
licence: license
people: person
children: child
`

// synonyms has one meaning on each line. Words before a > suggest those after
// it, and not the reverse. Only single words are ever suggested.
const synonyms = `
create, add, new, make, insert, register, set up, spin up, provision > create, add
get, show, see, view, read, fetch, retrieve, display, look up, pull up > get, retrieve, list
update, edit, change, modify, rename, adjust, configure > update, edit, modify
delete, remove, destroy, erase, drop, get rid, tear down, throw away, discard, trash, kick, take off, take out, take away, withdraw, retract > delete, remove
find, look for, look up, lookup, query, locate, filter > search
cancel, stop, abort, terminate, kill, halt, shut down, shutdown
start, begin, launch, kick off, boot, run, trigger, execute, dispatch, invoke
restart, reboot
retry, rerun, redo
clear, purge, flush, empty, wipe
enable, activate, turn on, switch on
disable, deactivate, suspend, turn off, switch off
turn on, turn off, switch on, switch off > power
copy, clone, duplicate
move, transfer, migrate
resize, scale, bigger, smaller, grow, shrink
restore, recover, undelete, undo, revert, rollback, roll back, get back, bring back
approve, accept, confirm, sign off
approve > review
reject, decline, deny, dismiss
verify, validate, check, test
send, email, mail, deliver
download, export
upload, import
attach, link, associate, connect
detach, unlink, disconnect
compare, diff, difference
subscribe, subscription
subscribe, watch, follow
assign, assignee, assignment
invite, invitation
pay, payment, charge
block, ban, suspend
protect, restrict, restriction, lock
reinstall, rebuild
how many, number of > count, total
lots, many, several, multiple, bulk, batch
about, mention > search
email, mail, inbox, mailbox > message, email, mail
write, tell > send, message
conversation, thread, discussion
rule, filter, policy
handle, nickname, login > username
where > location, region, address
belong > member
subscriber, recipient, contact
read > content
cpu, memory, performance > metric
what s new > latest, recent
login, log in, sign in, signin
logout, log out, sign out, signout
sign up, signup > register, create
close, resolve, complete, finish, done
close, reopen, resolve, complete, done > state, status
rename > name, title
who am i, whoami, myself, my profile, my account > authenticated, current, me, self, whoami, myself, user, account, profile
my, mine, me > authenticated, current
who, person, everyone > user, member
user, member, person, account
teammate, colleague, coworker, employee, staff > user, member, collaborator
customer, client, buyer, shopper
vendor, supplier
organization, company, workspace, tenant
team, group
permission, role, access, privilege
password, credential, secret, auth
token, key
bug, bug report, ticket, defect, problem > issue, ticket, bug
task, todo, to do
comment, note, reply, remark
message, post, chat, text
channel, room, conversation
label, tag
category, topic, genre
folder, directory
file, document, attachment
file > content
image, picture, photo, avatar
video, movie, film
song, track
meeting, appointment, event, booking, reservation
notification, alert
webhook, hook, callback
setting, preference, configuration, option
history, log, activity, audit
statistics, metric, analytics, usage
status, state, health
latest, newest, most recent, last, recent
next, upcoming
project > repository
ci, pipeline, build > workflow, pipeline, job, run, action
branch > reference
emoji, thumbs up, upvote > reaction, vote
mute, silence, snooze
blocker, block, prerequisite > dependency
what s in, what is in, inside, contain > item, content, children
said, say, discuss > message, history
online, away, available > presence, status
add > invite
vulnerable, cve > alert, security, advisory
attend, attendee, participant, guest
output, stdout > log
store, shop > location
call > meeting
right now, at the moment > current
biggest, best, most popular > top
space, used, consumption > usage
column, lane, section, stage
deploy, redeploy, deployment
server, machine, vm, vms, instance, host, virtual machine
disk, volume, storage, drive
backup, snapshot
region, location, datacenter, data center, zone
dns, domain
ssl, tls > certificate
vpc, network
quota, limit
order, purchase
product, item, goods, article
cart, basket
stock, inventory
price, cost
invoice, bill, receipt
refund, money back, reimburse
discount, coupon, voucher, promotion
dispute, chargeback
balance, money, funds, owe
payout, withdraw, withdrawal
shipment, shipping, delivery
favorite, star, bookmark, save
review, rating, feedback
phone, telephone, mobile
`
