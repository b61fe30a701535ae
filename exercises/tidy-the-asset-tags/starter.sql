-- Put each valid tag into the form OSL-0042.
SELECT asset_id, typed AS tag
FROM assets
