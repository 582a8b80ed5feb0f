-- The King County births, and the lecture's full model.
local t = require "support.harness"

local king_county = {
    full = "bwt ~ gender + age + race + parity + married + smokeN + drinkN + firstep + welfare"
        .. " + smoker + drinker + wpre + educ",
}

function king_county.data()
    return read_table(t.reference("KingCounty2001_data.txt"))
end

return king_county
