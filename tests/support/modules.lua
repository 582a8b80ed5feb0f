-- The loaded modules of lib/, which only the debug library can reach from outside.
for _, value in pairs(debug.getregistry()) do
    if type(value) == "table" and rawget(value, "core") and rawget(value, "tenfold") then
        return value
    end
end
error("the built-in modules are not in the registry")
