package browser

import (
	"strings"

	"github.com/go-rod/rod/lib/proto"
)

// holdNewTargets pauses each new popup, frame and worker before its first
// script, until attached has dealt with it.
var holdNewTargets = proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}

// attached guards the sockets of a new target, which request interception does
// not see, and lets it run. A popup is closed unless its opener may write.
func (in *instance) attached(parent proto.TargetSessionID, event *proto.TargetAttachedToTarget) {
	info, target := event.TargetInfo, in.session(in.alive, event.SessionID)
	in.mu.Lock()
	owner := in.tabs[parent]
	if info.OpenerID != "" {
		owner = in.frames[proto.PageFrameID(info.OpenerID)]
	}
	if owner != nil {
		in.frames[proto.PageFrameID(info.TargetID)] = owner
	}
	ours := owner != nil || !isRemote(in.settings.Browser)
	for _, tenant := range in.tenants {
		ours = ours || tenant.context == info.BrowserContextID
	}
	if !ours {
		in.foreign[proto.PageFrameID(info.TargetID)] = true
	} else if owner != nil && info.OpenerID == "" {
		in.tabs[event.SessionID] = owner
	}
	in.mu.Unlock()

	// A failure below means that the target has already gone.
	go func() {
		switch {
		case !ours || in.handedOver.Load() || owner != nil && owner.page().writing():
		case info.OpenerID != "":
			// Its opener waits for it, so it has to run before it can close.
			_ = target.send(proto.PageAddScriptToEvaluateOnNewDocument{Source: socketGuard}, proto.RuntimeRunIfWaitingForDebugger{})
			_ = in.session(in.alive, "").send(proto.TargetCloseTarget{TargetID: info.TargetID})
			return
		case info.Type == "service_worker":
			return // pages bypass service workers, so it can stay paused
		case strings.HasSuffix(string(info.Type), "worker"):
			_ = target.send(proto.RuntimeEvaluate{Expression: socketGuard}, holdNewTargets)
		case info.Type == "iframe":
			_ = target.send(proto.PageEnable{}, proto.PageAddScriptToEvaluateOnNewDocument{Source: socketGuard}, holdNewTargets)
		}
		_ = target.send(proto.RuntimeRunIfWaitingForDebugger{})
	}()
}

func (in *instance) detached(event *proto.TargetDetachedFromTarget) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if tab := in.tabs[event.SessionID]; tab != nil && tab.id == event.SessionID {
		tab.died()
	}
	delete(in.tabs, event.SessionID)
	delete(in.foreign, proto.PageFrameID(event.TargetID))
}
