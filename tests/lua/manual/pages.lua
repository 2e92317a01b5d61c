-- Reads the manual's pages, and the code blocks in them.

local system = require "system"

local pages = {}

-- Their paths from the top of the project.
function pages.list()
  local list = { "README.md" }
  for _, name in ipairs(system.list(system.root .. "/docs")) do
    list[#list + 1] = name:find "%.md$" and "docs/" .. name or nil
  end
  return list
end

function pages.read(page) return system.read(system.root .. "/" .. page) end

local function is_message(line) return line:find "^%s*[%w_./-]+:%d+: " end

-- A list of { kind, text, line }. An indented block cannot say its kind, so it has none, unless it
-- is plainly one of Lope's messages.
function pages.blocks(text)
  local blocks, open, number, after_blank = {}, nil, 0, true
  for line in text:gmatch "([^\n]*)\n?" do
    number = number + 1
    local indent, fence, kind = line:match "^(%s*)([`~][`~][`~]+)%s*([^`]-)%s*$"
    if open and fence == open.fence and kind == "" then
      open = nil
    elseif open then
      open.text = open.text .. line:gsub("^" .. open.indent, "") .. "\n"
    elseif fence then
      open = { kind = kind, text = "", line = number, fence = fence, indent = indent }
      blocks[#blocks + 1] = open
    elseif after_blank and (line:find "^    %s*%S" or line:find "^\t") then
      blocks[#blocks + 1] = { kind = is_message(line) and "text" or "", text = line, line = number }
    end
    after_blank = line == ""
  end
  if open then error(("line %d: the block is not closed"):format(open.line), 0) end
  return blocks
end

return pages
