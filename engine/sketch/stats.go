package sketch

import "math"

// Sums estimates the total of each column over all keys, retained or not.
func (t *Tuple) Sums() []float64 { return t.totalsOver(t.Theta()) }

// Means returns the mean of each column over the retained keys, or NaNs if
// there are none.
func (t *Tuple) Means() []float64 { return t.totalsOver(float64(t.Len())) }

func (t *Tuple) totalsOver(divisor float64) []float64 {
	totals := make([]float64, t.width)
	for _, sums := range t.All() {
		addTo(totals, sums)
	}
	for c := range totals {
		totals[c] /= divisor
	}
	return totals
}

// Variances returns the sample variance of each column over the retained keys:
// 0 for one key, and NaN for none.
func (t *Tuple) Variances() []float64 {
	variances := t.Means()
	if t.Len() == 0 {
		return variances
	}
	for c, mean := range variances {
		squares := 0.0
		for _, sums := range t.All() {
			// The conversion rules out a fused multiply-add, whose last bit differs by machine.
			squares += float64((sums[c] - mean) * (sums[c] - mean))
		}
		variances[c] = squares / float64(max(t.Len()-1, 1))
	}
	return variances
}

// TTest returns, for each column, the two-sided p-value of Welch's test that
// the retained keys of a and b have the same mean. It is NaN where the test is
// undefined: a sketch has fewer than two keys, or neither varies. TTest fails
// with [ErrWidth] if the widths differ.
func TTest(a, b *Tuple) ([]float64, error) {
	if err := checkWidth(b.width, a.width); err != nil {
		return nil, err
	}
	na, nb := float64(a.Len()), float64(b.Len())
	meansA, meansB := a.Means(), b.Means()
	variancesA, variancesB := a.Variances(), b.Variances()
	p := make([]float64, a.width)
	for c := range p {
		errA, errB := variancesA[c]/na, variancesB[c]/nb
		t := (meansA[c] - meansB[c]) / math.Sqrt(errA+errB)
		freedom := (errA + errB) * (errA + errB) / (errA*errA/(na-1) + errB*errB/(nb-1))
		p[c] = incompleteBeta(freedom/(freedom+t*t), freedom/2, 0.5)
	}
	return p, nil
}

// incompleteBeta is the regularised incomplete beta function I_x(a, b).
func incompleteBeta(x, a, b float64) float64 {
	if math.IsNaN(x + a) {
		return math.NaN()
	}
	// The continued fraction converges quickly only below the distribution's middle.
	if x > (a+1)/(a+b+2) {
		return 1 - betaFraction(1-x, b, a)
	}
	return betaFraction(x, a, b)
}

// betaFraction evaluates I_x(a, b) as a continued fraction, by Lentz's method.
func betaFraction(x, a, b float64) float64 {
	const (
		maxTerms  = 100_000 // about √a are needed, and a is below 2^27
		precision = 1e-15
	)
	fraction, c, d := 1.0, 1.0, 0.0
	for i := 1; i <= maxTerms; i++ {
		m := float64(i / 2)
		term := m * (b - m) * x / ((a + 2*m - 1) * (a + 2*m))
		if i%2 == 1 {
			term = -(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1))
		}
		c, d = 1+term/c, 1/(1+term*d)
		fraction *= c * d
		if math.Abs(c*d-1) < precision {
			break
		}
	}
	logBeta := logGamma(a) + logGamma(b) - logGamma(a+b)
	return math.Exp(a*math.Log(x)+b*math.Log1p(-x)-logBeta) / (a * fraction)
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}
