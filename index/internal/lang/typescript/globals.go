package typescript

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
)

const globalPrefix = "globalThis."

var (
	str     = link.ForeignOf("string")
	number  = link.ForeignOf("number")
	boolean = link.ForeignOf("boolean")
)

// globals are those of the language, browsers, Node.js and test runners.
var globals = func() map[string]*link.Value {
	values := map[string]*link.Value{}
	for name := range lang.Words(`
		AbortController AbortSignal AggregateError Array ArrayBuffer ArrayLike AsyncGenerator AsyncIterable AsyncIterableIterator
		AsyncIterator Atomics Audio Awaited BigInt Blob Boolean Buffer Bun Capitalize CustomEvent DOMException DOMParser DataView Date
		Deno Document Element Error Event EventSource EventTarget Exclude Extract File FileReader Float32Array Float64Array FormData
		Function Generator HTMLElement Headers Image Infinity InstanceType Int32Array IntersectionObserver Intl Iterable IterableIterator
		Iterator JSON JSX Lowercase Map Math MessageChannel MutationObserver NaN NoInfer Node NodeJS NonNullable Notification Number
		Object Omit Parameters Partial Pick Promise PromiseLike PropertyKey Proxy RangeError ReadableStream Readonly ReadonlyArray
		ReadonlyMap ReadonlySet Record ReferenceError Reflect RegExp Request RequestInit Required ResizeObserver Response ReturnType Set
		String Symbol SyntaxError TextDecoder TextEncoder TransformStream TypeError URL URLSearchParams Uint16Array Uint32Array Uint8Array
		Uppercase WeakMap WeakRef WeakSet WebSocket Worker WritableStream XMLHttpRequest __dirname __filename addEventListener afterAll
		afterEach alert atob beforeAll beforeEach btoa caches cancelAnimationFrame clearImmediate clearInterval clearTimeout confirm
		console crypto cy decodeURI decodeURIComponent describe document encodeURI encodeURIComponent eval expect fetch getComputedStyle
		global globalThis history isFinite isNaN it jest localStorage location matchMedia module navigator parseFloat parseInt performance
		process queueMicrotask removeEventListener requestAnimationFrame require self sessionStorage setImmediate setInterval setTimeout
		structuredClone test vi window
		BroadcastChannel CompressionStream Crypto CryptoKey DecompressionStream Disposable MessageEvent MessagePort Performance
		defineEmits defineExpose defineModel defineOptions defineProps defineSlots withDefaults`) {
		values[name] = &link.Value{Kind: link.External, Text: globalPrefix + name}
	}
	return values
}()

var nodeModules = lang.Words(`assert async_hooks buffer child_process cluster crypto dns events fs http http2 https module net os path
	perf_hooks process querystring readline stream timers tls url util v8 vm worker_threads zlib`)

func isStandard(qualified string) bool {
	return strings.HasPrefix(qualified, globalPrefix) || nodeModules[qualified[:strings.IndexAny(qualified+".", "./")]]
}

var universalMembers = lang.Words("toString valueOf hasOwnProperty isPrototypeOf toLocaleString prototype __proto__")

// global returns the name of something global, or of a form, and otherwise "".
func global(v *link.Value) string {
	if !v.Is(link.External) && !v.Is(link.Foreign) {
		return ""
	}
	if name, ok := strings.CutPrefix(v.Text, globalPrefix); ok || !strings.Contains(name, ".") {
		return name
	}
	return ""
}
