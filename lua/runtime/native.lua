---@meta
-- What C does for the runtime: src/script/natives.c, bind_tuning.c and runs.c. This file only
-- describes it, and is not compiled in.

---@alias runtime.Core userdata a lope_tuning
---@alias runtime.Program userdata one version of a behaviour's code

---@class runtime.native
---@field lope table the module
---@field host_globals table
---@field stock table<string, string> the text of each stock behaviour
---@field presets string[]
---Files.
---@field exists fun(path: string): boolean
---@field read fun(path: string): string?, string? the text as UTF-8, or nil and why
---@field stamp fun(path: string): integer? changes when the file does; nil if only reading can tell
---@field caller fun(): string, string? "file:line: " and the file of the user's call
---Values.
---@field class_of fun(value: any): string? "vec", "mover" and so on
---@field describe fun(value: any): string such as `the string "6"`
---@field hint fun(word: string, names: string[]): string "; did you mean ...?", or ""
---@field freeze fun(contents: table, what: string): table a read-only view
---@field is_frozen fun(value: any): boolean
---@field is_foreign fun(value: any, world: any): boolean a handle of another world
---@field next function these three stand in for Lua's own in a restricted environment
---@field rawset function
---@field getmetatable function
---Tunings. A string result is the reason for a refusal.
---@field preset fun(name: string): runtime.Core
---@field tuning_of fun(mover: any): runtime.Core a copy, with its overrides
---@field get fun(core: runtime.Core, key: string): any
---@field set fun(core: runtime.Core, key: string, value: any): string?
---@field check fun(core: runtime.Core): string? the rules between settings
---@field check_swap fun(mover: any, core: runtime.Core): string?
---@field swap fun(mover: any, core: runtime.Core)
---@field override fun(mover: any, core: runtime.Core, keys: string[]): string?
---Behaviours.
---@field program fun(name: string, behaviour: table): runtime.Program
---@field resume fun(program: runtime.Program) lifts the pause after an error
---@field attach fun(mover: any, runs: { name: string, program: runtime.Program, params: table }[])
---@field set_params fun(mover: any, name: string, params: table)
---@field sweep fun(world: any) lets go of the runs that attach has replaced
---The world.
---@field log fun(world: any, line: string)
---@field report_error fun(world: any, message: string)
---@field report_reload fun(world: any, file: string, changed: string[])
---@field swap_journal fun(world: any, journal: table?): table? the list that notes what is added
local native = {}

return native
