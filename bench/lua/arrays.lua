-- Lists of numbers: a sieve, and an insertion sort.
return function(rounds)
	local sum = 0
	for _ = 1, rounds do
		local isComposite, primes = {}, {}
		for i = 1, 2000 do isComposite[i] = false end
		for i = 2, 2000 do
			if not isComposite[i] then
				primes[#primes + 1] = i * 7919 % 1009
				for j = i * i, 2000, i do isComposite[j] = true end
			end
		end
		for i = 2, #primes do
			local j = i
			while j > 1 and primes[j - 1] > primes[j] do
				primes[j - 1], primes[j] = primes[j], primes[j - 1]
				j = j - 1
			end
		end
		sum = sum + primes[100]
	end
	return sum
end
