-- Calls every public function and metamethod with seeded arguments, wrong and nearly right.
local methods = require "support.methods"
local t = require "support.harness"
local tenfold = require "tenfold"

local misuse = {}

local HERE = debug.getinfo(1, "S").short_src

-- The declarations are private, as no user needs them.
local function declaration_of(fn)
    for _, modules in pairs(debug.getregistry()) do
        local core = type(modules) == "table" and rawget(modules, "core")
        if core then return select(2, core.declaration(fn)) end
    end
end

-- Parameters are { name, types, optional }, and `positional` counts those given by position.
local function parameters_of(fn)
    local parameters = {}
    for item in (declaration_of(fn) or "..."):gmatch("[^, ][^,]*") do
        local name, types, rest = item:match("^([%w_]+): ([^ ?]+)(.*)")
        if name then
            local is_slow = types == "count" and rest:find("= %d%d%d") -- such as 1000 resamples
            parameters[#parameters + 1] = {
                name = name,
                types = {},
                optional = rest ~= "" and not is_slow,
                is_slow = is_slow,
            }
            parameters.is_slow = parameters.is_slow or is_slow
            for type in types:gmatch("[^|]+") do
                table.insert(parameters[#parameters].types, type)
            end
        else
            parameters[item] = true
            parameters.positional = parameters.positional or #parameters
        end
    end
    parameters.positional = parameters.positional or #parameters
    return parameters
end

local function pick(list)
    return list[math.random(#list)]
end

local function often(chance)
    return math.random() < chance
end

local ROWS, ATTEMPTS = 24, 8

local function frames()
    local usual, gappy = methods.data(1, ROWS), methods.data(2, ROWS)
    gappy.x1[2], gappy.y[5], gappy.g[7], gappy.high[9] = NA, NA, NA, NA
    gappy.x2, gappy.x3 = rep(1, ROWS), rep({ 0, 1 }, ROWS // 2)
    local few = { head(usual, 0), head(usual, 1), head(usual, 3), columns(usual, "g"), frame {} }
    return {
        usual,
        usual,
        usual,
        usual,
        gappy,
        gappy,
        head(dataset("cars"), ROWS),
        table.unpack(few),
    }
end

-- Its results are { label, model }.
local function models(data, gappy)
    local found = {}
    local function add(label, ...)
        local fitted, fit = pcall(...)
        found[#found + 1] = fitted and { label, fit } or nil
    end
    for _, case in ipairs(methods.cases()) do
        local name, method, formula = case.name, case.method, case.formula
        add(name, method, formula, data)
        add(name .. " with gaps", method, formula, gappy)
        add(name .. " of a matrix", method, cbind(data.x1), data[case.response])
        add(name .. " path", method, formula, data, { by = "none" })
        add(name .. " weighted", method, formula, data, { weights = rep({ 0, 1, 2 }, ROWS // 3) })
        add(name .. " of poly", method, case.response .. " ~ poly(x1, 2) - 1", data)
        add(name .. " of nothing", method, case.response .. " ~ 1", data)
        add(name .. " of two", method, "cbind(y, x4) ~ x1 + x2", data)
    end
    local function degree(train, d)
        return ols(("y ~ poly(x1, %d)"):format(d), train)
    end
    local function tuned(train)
        return tune(degree, train, { 1, 2 }, { cv = 2 })
    end
    add("learner", learner, "y ~ x1", gappy, function(train)
        return ridge("y ~ x1", train)
    end)
    add("learner of a tune", learner, "y ~ x1", data, tuned)
    add("learner of a matrix", learner, "y ~ x1", data, function(train)
        return ols(cbind(columns(train, "x1")), train.y)
    end)
    add("learner of a function", learner, "high ~ x1", data, function()
        return function()
            return 0.5
        end
    end)
    add("tune", tuned, gappy)
    add("tune path", tune, degree, data, { 1, 2 }, { by = "none" })
    return found
end

local function callbacks(data)
    local fit = ols("y ~ x1", data)
    local function spoil(x)
        pcall(function()
            x[1] = NA
        end)
        pcall(function()
            x.y, x.x1 = nil, "text"
        end)
        collectgarbage("step")
    end
    return {
        function() end,
        function(...)
            return ...
        end,
        function()
            return 1
        end,
        function()
            return true
        end,
        function()
            return NA
        end,
        function()
            return "a"
        end,
        function()
            return { a = 1, b = {} }
        end,
        function()
            return {}
        end,
        function()
            return data
        end,
        function()
            return fit
        end,
        function()
            return rnorm(math.random(0, 2))
        end,
        function()
            return often(0.9) and fit or 1
        end,
        function()
            return function(new)
                return new.x1
            end
        end,
        function()
            return function()
                return {}
            end
        end,
        function(train)
            return ridge("y ~ x1", train)
        end,
        function(train)
            return logistic("high ~ x1", train)
        end,
        function(x)
            return spoil(x) or 1
        end,
        function(x)
            return spoil(x) or fit
        end,
        function()
            return assess(fit, { cv = 2 }).cv
        end,
        function()
            error("own error")
        end,
        function()
            coroutine.yield()
        end,
        mean,
        sqrt,
    }
end

-- stylua: ignore
local TEXTS = {
    "", "a", "x1", "y", "g", "high", "nothing", "é", "\255", "a\0b", "%s%n", "x1 > 0", "log(g)", ",",
    "red", "xy", "path", "criteria", "df", "residuals", "roc", "calibration", "cars", "mean", "cv",
}

-- stylua: ignore
local FORMULAS = {
    "y ~ .", "y ~ x1", "y ~ x1", "high ~ x1", "high ~ x1 + g", "y ~ 1", "y ~ 0", "~ x1", "g ~ x1", "y ~ g",
    "y ~ g * x1 - 1", "cbind(y, x1) ~ x2", "y ~ poly(x1, 3)", "y ~ ns(x1, 3)", "y ~ log(x1)", "y ~ y",
    ". ~ . - x1", "y ~", "dist ~ speed",
}

-- Each function makes a value of a signature's type. Vectors are new each time, as calls change them.
local function makers(all)
    local make = {
        any = function()
            return all.any()
        end,
    }
    local function from(list)
        return function()
            return pick(list)
        end
    end
    local function numbers(count)
        local values = pick {
            rnorm,
            runif,
            function(n)
                return sample(3, n, { replace = true })
            end,
        }(count)
        if count > 0 and often(0.3) then
            values[math.random(count)] = pick { NA, 1 / 0, 0, -1, 1e300 }
        end
        return values
    end
    local function length()
        return pick { 0, 1, 2, 3, 6, ROWS, ROWS, ROWS }
    end
    make.boolean, make.string, make.frame = from { true, false }, from(TEXTS), from(all.frames)
    make.count, make["function"] = from { 0, 1, 2, 2, 3, 5, ROWS, ROWS + 1 }, from(all.callbacks)
    make.integer = from { 0, 1, 2, -1, -3, 40, 2 ^ 53, -2 ^ 53 }
    make.number = from { 0, 0.5, 0.5, 1, 2, 3, -1, 1e-300, 1e300, -1e300, 1 / 0, -1 / 0, 2 ^ 53 }
    function make.numbers()
        return (often(0.2) and totable or vector)(numbers(length()))
    end
    function make.vector()
        local n = length()
        return pick {
            numbers(n),
            numbers(n),
            gt(numbers(n), 0.5),
            sample({ "a", "b" }, n, { replace = true }),
        }
    end
    function make.strings()
        return pick { {}, { "x1" }, { "x1", "g" }, { "y", "y" }, { "a", "b" } }
    end
    function make.formula()
        local text = pick(FORMULAS)
        return often(0.5) and select(2, pcall(formula, text)) or text
    end
    function make.matrix()
        local n, p = pick { 0, 1, 3, 3, ROWS }, pick { 0, 1, 3, 3 }
        return matrix(numbers(n * p), { nrow = n, ncol = p })
    end
    function make.table()
        return pick {
            {},
            { 1, 2 },
            { 1, "a" },
            { x1 = 0 },
            { a = "b" },
            { [2] = 1 },
            { { 1, 2 }, { 3 } },
            { all.any(), all.any() },
        }
    end
    function make.model()
        return pick(all.models)[2]
    end
    function make.plot()
        return pick(all.plots)
    end
    return make
end

local function world()
    local all = {
        frames = frames(),
        results = { print, io.stdout, coroutine.create(print), math.mininteger },
    }
    local data = all.frames[1]
    all.models, all.callbacks = models(data, all.frames[5]), callbacks(data)
    -- Values that get a fit past its first checks.
    all.sound = {
        formula = { "y ~ x1", "y ~ x1 + g + x2", "high ~ x1", "high ~ x1 + g + x2" },
        data = { data, all.frames[5] },
        X = { data.x1 },
        y = { data.y },
        fn = {
            function(train)
                return ols("y ~ x1", train)
            end,
            table.unpack(all.callbacks),
        },
    }
    all.table_file = t.temporary("data.csv")
    write_csv(all.frames[5], all.table_file)
    all.plots = { scatter(data.x1, data.y), hist(data.y), panels { hist(data.y) } }
    local make, kinds = makers(all), {}
    for kind in pairs(make) do
        kinds[#kinds + 1] = kind ~= "any" and kind or nil
    end
    table.sort(kinds)
    function all.any()
        if often(0.25) then return pick(all.results) end
        if often(0.05) then return pick { NA, eye(3)[2] } end
        return make[pick(kinds)]()
    end
    function all.value_for(parameter)
        local kind = often(0.5) and parameter.types[1] or pick(parameter.types)
        if parameter.name == "formula" and kind == "string" then kind = "formula" end
        if often(0.05) then return all.any() end
        return kind:match("^'(.*)'$") or (make[kind] or all.any)()
    end
    return all
end

-- Files go in the tests' folder.
local function path_for(all)
    if often(0.5) then return all.table_file end
    return t.temporary(pick { "a.csv", "a.svg", "a.pdf", "a", "no/a.png" })
end

local function draw(all, parameter, chance)
    if not (parameter.is_slow or often(chance)) then return nil end
    local value = all.value_for(parameter)
    local is_path = parameter.name == "path" or parameter.name == "file"
    return is_path and type(value) == "string" and path_for(all) or value
end

local function draw_rest(all, parameters)
    local rest = { n = parameters["..."] and math.random(0, 3) or 0 }
    local kind =
        { types = { pick { "vector", "model", "frame", "matrix", "plot", "string", "any" } } }
    for i = 1, rest.n do
        rest[i] = all.value_for(kind)
    end
    if parameters["**"] and often(0.5) then rest[pick { "x1", "a", "lambda" }] = all.any() end
    return rest
end

-- A value, or none, for each parameter; and in `rest`, any others.
local function draw_values(all, parameters)
    local values = { rest = draw_rest(all, parameters) }
    local options = math.min(0.4, 2 / (#parameters - parameters.positional))
    for i, parameter in ipairs(parameters) do
        local chance = i > parameters.positional and options or i <= 2 and 0.95 or 0.6
        values[i] = draw(all, parameter, parameter.optional and chance or 0.98)
    end
    for i, parameter in ipairs(often(0.7) and parameters or {}) do
        local sound = all.sound[parameter.name]
        if sound then values[i] = i <= parameters.positional and pick(sound) or nil end
    end
    return values
end

-- Changes what the message blames, or else something at random, so that calls get past the checks.
local function amend(all, parameters, values, message)
    local blamed = math.random(0, #parameters)
    for _ = 1, 20 do
        blamed = (blamed > 0 and values[blamed] == nil) and math.random(0, #parameters) or blamed
    end
    for i, parameter in ipairs(parameters) do
        if message:find("'" .. parameter.name .. "'", 1, true) and often(0.9) then blamed = i end
    end
    if blamed == 0 then
        values.rest = draw_rest(all, parameters)
    else
        values[blamed] = draw(all, parameters[blamed], blamed > parameters.positional and 0.5 or 1)
    end
end

local function argument_list(parameters, values)
    local list, named = { n = 0 }, {}
    local function add(value)
        list.n = list.n + 1
        list[list.n] = value
    end
    for i, parameter in ipairs(parameters) do
        if i <= parameters.positional then
            add(values[i])
        else
            named[parameter.name] = values[i]
        end
    end
    for i = 1, values.rest.n do
        add(values.rest[i])
    end
    for name, value in pairs(values.rest) do
        if type(name) == "string" and name ~= "n" then named[name] = value end
    end
    if next(named) then add(named) end
    return list
end

local function describe(all, value, depth)
    for _, model in ipairs(all.models) do
        if rawequal(model[2], value) then return "<" .. model[1] .. ">" end
    end
    if type(value) == "function" then
        return "<line " .. debug.getinfo(value, "S").linedefined .. ">"
    end
    if type(value) == "string" then return ("%q"):format(value) end
    if type(value) ~= "table" or getmetatable(value) then
        return (select(2, pcall(tostring, value)):gsub("%s+", " "):sub(1, 70))
    end
    local parts = {}
    for key, item in pairs(depth > 0 and value or {}) do
        parts[#parts + 1] = key .. "=" .. describe(all, item, depth - 1)
    end
    return "{" .. table.concat(parts, ", ") .. "}"
end

local INTERNAL = {
    "%[tenfold%]",
    "attempt to",
    "bad argument",
    "nil value",
    "%(null%)",
    "%f[%a]nan%f[%A]",
    "\n",
}

-- Why this is no message for a user, if it is not. Lua's own errors in the caller's code are fine.
local function flaw_in(message)
    if type(message) ~= "string" then return "an error that is no text" end
    if message:find("^attempt to yield") then return nil end
    if message:sub(1, #HERE + 1) ~= HERE .. ":" then return "no place: " .. message end
    if message:find("^[^ ]* attempt to") then return nil end
    for _, pattern in ipairs(INTERNAL) do
        if message:find(pattern) then return message end
    end
end

local function use(all, fn, arguments)
    local result = fn(table.unpack(arguments, 1, arguments.n))
    local text = type(result) ~= "number" and tostring(result) or ""
    if text:find("%f[%a]nan%f[%A]") then error("it prints nan", 0) end
    local is_object = type(result) == "userdata" or type(result) == "table"
    if is_object and #text < 4000 then
        all.results[math.random(5, math.min(60, #all.results + 1))] = result
    end
end

local OPERATIONS = {
    index = function(a, b)
        return a[b]
    end,
    assign = function(a, b, c)
        a[b] = c
    end,
    length = function(a)
        return #a
    end,
    negate = function(a)
        return -a
    end,
    add = function(a, b)
        return a + b
    end,
    subtract = function(a, b)
        return a - b
    end,
    multiply = function(a, b)
        return a * b
    end,
    divide = function(a, b)
        return a / b
    end,
    power = function(a, b)
        return a ^ b
    end,
    remainder = function(a, b)
        return a % b
    end,
    floor_divide = function(a, b)
        return a // b
    end,
    concatenate = function(a, b)
        return a .. b
    end,
    equal = function(a, b)
        return a == b
    end,
    less = function(a, b)
        return a < b
    end,
    at_most = function(a, b)
        return a <= b
    end,
    iterate = function(a)
        for _ in pairs(debug.getmetatable(a).__pairs and a or {}) do
            collectgarbage("step")
        end
    end,
}

-- Assignments must not spoil the frames and results that later calls start from.
local function operands(all, name)
    local object =
        all.value_for { types = { "vector", "matrix", "frame", "model", "plot", "formula" } }
    if
        type(object) ~= "userdata"
        and (name == "assign" or type(object) ~= "table" or not getmetatable(object))
    then
        object = eye(3)[1]
    end
    if name == "assign" and debug.getmetatable(object).__name == "frame" then
        object = head(object, ROWS)
    end
    local other = often(0.5) and all.value_for { types = { "count", "string", "numbers" } }
        or all.any()
    local swapped = name ~= "index"
        and name ~= "assign"
        and name ~= "iterate"
        and type(other) ~= "string"
        and often(0.3)
    return swapped and { other, object, n = 2 } or { object, other, all.any(), n = 3 }
end

local function takes_models(parameters)
    local first = parameters[1] and table.concat(parameters[1].types, " ") or "any"
    return first:find("model") or first == "any"
end

local function sorted_names(functions)
    local names = {}
    for name, value in pairs(functions) do
        names[#names + 1] = type(value) == "function" and name or nil
    end
    table.sort(names)
    return names
end

-- Returns a line for each different flaw. `before`, if any, is told of each call before it is made.
function misuse.run(seed, calls_each, before)
    math.randomseed(seed)
    local all, flaws = world(), {}
    set_seed(seed)
    local function try(name, fn, arguments)
        if before then before(name .. describe(all, arguments, 3)) end
        local succeeded, message = coroutine.resume(coroutine.create(use), all, fn, arguments)
        local flaw = not succeeded and flaw_in(message)
        if flaw and not flaws[flaw] then
            flaws[flaw] = true
            flaws[#flaws + 1] = ("%s%s: %s"):format(name, describe(all, arguments, 3), flaw)
        end
        return not succeeded and tostring(message)
    end
    local function pursue(name, parameters, model)
        local values = draw_values(all, parameters)
        for _ = 1, ATTEMPTS do
            if model and #parameters > 0 and parameters.positional > 0 then values[1] = model end
            local message = try(name, tenfold[name], argument_list(parameters, values))
            if not message then return end
            amend(all, parameters, values, message)
        end
    end
    for _, name in ipairs(sorted_names(tenfold)) do
        local parameters = parameters_of(tenfold[name])
        for _ = 1, calls_each * (1 + #parameters // 6) do
            pursue(name, parameters)
        end
        for _, model in ipairs(takes_models(parameters) and all.models or {}) do
            if not parameters.is_slow then try(name, tenfold[name], { model[2], n = 1 }) end
            if often(calls_each / 20) then pursue(name, parameters, model[2]) end
        end
    end
    for _, name in ipairs(sorted_names(OPERATIONS)) do
        for _ = 1, 5 * calls_each do
            try(name, OPERATIONS[name], operands(all, name))
        end
    end
    return flaws
end

return misuse
